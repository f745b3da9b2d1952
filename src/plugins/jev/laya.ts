// Laya reports that it cut the state, but cuts a question and its options in silence. So that is estimated here.

import { byteLength } from "../../lib/files.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import type { Question } from "./questions.ts";

/** In tokens, as Laya's `build_head` has them: for a question with all its options, and for one option. */
const MAX_HEAD = 192;
const MAX_OPTION = 48;
/** Its own words for a side of a noul that is not described take about this many. */
const BARE_SIDE = 8;

export const QUESTION_LIMIT = `about ${MAX_HEAD} tokens of a question and ${MAX_OPTION} of an option`;

/** No other server counts the state's tokens apart. */
export function isLaya(usage: JsonObject): boolean {
  return typeof usage.state_tokens === "number";
}

export function isTooLong({ type, instructions, criteria }: Question): boolean {
  const options = criteria
    ? Object.entries(criteria).map(([name, description]) => tokensIn(`${name}: `) + tokensIn(description))
    : [BARE_SIDE, BARE_SIDE];
  const head = options.reduce(
    (sum, tokens) => sum + tokens + 1,
    tokensIn(`${type} question: `) + tokensIn(instructions),
  );
  return head > MAX_HEAD || options.some((tokens) => tokens > MAX_OPTION);
}

/** Typical of prose. `estimateTokens` is cautious, and would raise false alarms. */
function tokensIn(value: Json | undefined): number {
  return byteLength(typeof value === "string" ? value : JSON.stringify(value ?? undefined) ?? "") / 4;
}
