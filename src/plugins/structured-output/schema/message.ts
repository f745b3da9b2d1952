// Finds the JSON in what a model wrote around it. Nothing is ever completed.
import { endOfString } from "../../../lib/exact-json.ts";

/** How JSON starts, where a bracket in prose goes on with a word. */
const OPENING = /\{\s*["}]|\[\s*[[{"\]\d-]|\[\s*(?:true|false|null)\b/g;

export interface Span {
  text: string;
  /** It starts a line, unlike a citation such as [1]. */
  standsApart: boolean;
}

/** What follows the thinking. Some servers leave out the opening tag; with no closing one there is no answer yet. */
export function afterThinking(message: string): string {
  const end = /<\/(think|thinking|reasoning)>/.exec(message);
  const isQuoted = end && /^\s*(```\w*\s*)?[{[]/.test(message) &&
    spansIn(message)?.[0]?.text.includes(end[0]) !== false;
  if (end && !isQuoted) return message.slice(end.index + end[0].length);
  return /^\s*<(think|thinking|reasoning)>/.test(message) ? "" : message;
}

export function startsAsJson(text: string): boolean {
  return text.startsWith("{") || text.search(OPENING) === 0;
}

/** The outermost objects and lists in `text`. Undefined if one was cut off, as its parts must not pass for answers. */
export function spansIn(text: string): Span[] | undefined {
  const spans: Span[] = [];
  // Any brace opens one, so that the inside of a broken object is not taken for the answer.
  const opening = new RegExp(`${OPENING.source}|\\{`, "g");
  for (let found; (found = opening.exec(text));) {
    let [at, depth] = [found.index, 0];
    do {
      const character = text[at];
      if (character === undefined) return undefined;
      if (character === '"') at = endOfString(text, at);
      else if (character === "{" || character === "[") depth++;
      else if (character === "}" || character === "]") depth--;
      at++;
    } while (depth > 0);
    const standsApart = /(\n|^|:|```\w*)[ \t]*$/.test(text.slice(Math.max(0, found.index - 40), found.index));
    spans.push({ text: text.slice(found.index, at), standsApart });
    opening.lastIndex = at;
  }
  return spans;
}

export function withoutTrailingCommas(text: string): string {
  const closing = /\s*[\]}]/y;
  let [kept, copied, previous] = ["", 0, ""];
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    if (character === '"') at = endOfString(text, at);
    closing.lastIndex = at + 1;
    // After an opening bracket or another comma, a value is missing.
    if (character === "," && !"[{,".includes(previous) && closing.test(text)) {
      kept += text.slice(copied, at);
      copied = at + 1;
    }
    if (character > " ") previous = character;
  }
  return kept + text.slice(copied);
}
