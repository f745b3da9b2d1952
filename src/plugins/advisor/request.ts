// The arguments of `ask_advisor`.

import * as v from "valibot";

/** Models often give these as a list of points. */
const Prose = v.pipe(
  v.unknown(),
  v.metadata({ type: "string" }),
  v.transform((value) =>
    Array.isArray(value) && value.every((item) => typeof item === "string") ? value.join("\n") : value
  ),
  v.string(),
);
const Line = v.optional(v.pipe(v.number(), v.integer()));

const Evidence = v.pipe(
  v.strictObject({
    kind: v.picklist(["file", "tool_result", "text"]),
    source: v.optional(v.pipe(v.string(), v.maxLength(1000), v.description("The path, or the tool call's id."))),
    start_line: Line,
    end_line: Line,
    text: v.optional(v.string()),
  }),
  v.check(({ kind, text }) => kind !== "text" || !!text, "needs text"),
  v.check(({ kind, source }) => kind === "text" || !!source, "needs a source"),
  v.check(
    ({ start_line = 0, end_line = Infinity }) => start_line <= end_line,
    "has its end_line before its start_line",
  ),
);

export const RequestSchema = v.strictObject({
  question: v.pipe(v.string(), v.regex(/\S/, "must not be empty")),
  goal: v.optional(Prose),
  constraints: v.optional(Prose),
  attempts: v.optional(Prose),
  evidence: v.optional(v.pipe(v.array(Evidence), v.maxLength(8))),
  requires_human_approval: v.optional(v.pipe(
    v.boolean(),
    v.description("False only if nothing here is private or sensitive. The user's policy decides."),
  )),
  follow_up: v.optional(v.pipe(v.string(), v.description("An earlier request_id, to include that exchange."))),
});

export type Request = v.InferOutput<typeof RequestSchema>;
export type Evidence = v.InferOutput<typeof Evidence>;
