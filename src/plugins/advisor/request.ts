// The arguments of `ask_advisor`.

import * as v from "valibot";
import { type Evidence, EvidenceSchema } from "../../core/evidence/schema.ts";

/** Models often give these as a list of points. */
const Prose = v.pipe(
  v.unknown(),
  v.metadata({ type: "string" }),
  v.transform((value) =>
    Array.isArray(value) && value.every((item) => typeof item === "string") ? value.join("\n") : value
  ),
  v.string(),
);

export const RequestSchema = v.strictObject({
  question: v.pipe(v.string(), v.regex(/\S/, "must not be empty")),
  goal: v.optional(Prose),
  constraints: v.optional(Prose),
  attempts: v.optional(Prose),
  evidence: v.optional(EvidenceSchema),
  requires_human_approval: v.optional(v.pipe(
    v.boolean(),
    v.description("False only if nothing here is private or sensitive. The user's policy decides."),
  )),
  follow_up: v.optional(v.pipe(v.string(), v.description("An earlier request_id, to include that exchange."))),
});

export type Request = v.InferOutput<typeof RequestSchema>;
export type { Evidence };
