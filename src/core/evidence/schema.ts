// How a call names its evidence.

import * as v from "valibot";

const Line = v.optional(v.pipe(v.number(), v.integer()));

const Piece = v.pipe(
  v.strictObject({
    kind: v.picklist(["file", "diff", "tool_result", "text"]),
    source: v.optional(v.pipe(
      v.string(),
      v.maxLength(1000),
      v.description("A file, folder or glob; a git revision (omit for all uncommitted); or a tool call's id."),
    )),
    start_line: Line,
    end_line: Line,
    text: v.optional(v.string()),
  }),
  v.check(({ kind, text }) => kind !== "text" || !!text, "needs text"),
  v.check(({ kind, source }) => kind === "text" || kind === "diff" || !!source, "needs a source"),
  v.check(
    ({ start_line = 0, end_line = Infinity }) => start_line <= end_line,
    "has its end_line before its start_line",
  ),
);

export const EvidenceSchema = v.pipe(v.array(Piece), v.maxLength(8));

export type Evidence = v.InferOutput<typeof Piece>;
