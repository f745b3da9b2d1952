// Patterns as people write them, turned into Unicode regular expressions.
import { messageOf } from "../../../lib/errors.ts";
import { invalidSchema, quote } from "../../../lib/json-schema/text.ts";

const TOKEN = /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\\\]])*\]|\{\d+(?:,\d*)?\}|\(\?P<|[{}\]]/gsu;
const CLASS_TOKEN = /-?\\(?:[dswDSW]|[pP]\{[^}]*\})-?|\\./gsu;
const RESPELT = new Map([
  ["\\A", "^"],
  ["\\Z", "$"],
  ["\\z", "$"],
  ["(?P<", "(?<"],
  ["{", "\\{"],
  ["}", "\\}"],
  ["]", "\\]"],
]);

export function compilePattern(pattern: string, place: string): RegExp {
  try {
    return new RegExp(pattern.replace(TOKEN, respell), "u");
  } catch (error) {
    const cause = messageOf(error).split(": ").at(-1);
    throw invalidSchema(
      place,
      `${quote(pattern)} is not a valid pattern (${cause}). Write it in JavaScript's syntax.`,
      `${quote(pattern)} 不是有效的正则表达式（${cause}）。请使用 JavaScript 的语法。`,
    );
  }
}

/** Unicode mode refuses much that has one plain meaning elsewhere: `\-`, a lone brace, `[\w-.]`, Python's anchors. */
function respell(token: string): string {
  if (!token.startsWith("[")) return RESPELT.get(token) ?? respellEscape(token);
  return token.replace(CLASS_TOKEN, (part) => part.length > 2 ? part.replaceAll("-", "\\-") : respellEscape(part));
}

function respellEscape(token: string): string {
  return /^\\[^a-zA-Z\d]$/u.test(token) ? `\\u{${token.codePointAt(1)?.toString(16)}}` : token;
}
