// Finds the JSON in what a model wrote around it. Nothing is ever completed.
import { endOfString } from "../../../lib/exact-json.ts";

/** How JSON starts, where a bracket in prose goes on with a word. */
const OPENING = /\{\s*["}]|\[\s*[[{"\]\d-]|\[\s*(?:true|false|null)\b/g;
/** As models spell it. The group holds a closing tag's slash. One after a backtick is only being talked about. */
const TAG = "(?<!`)[<[◁](/?)(?:think(?:ing)?|thoughts?|reasoning)[>\\]▷]";
/** A bracket that prose leaves open, and that starts no JSON: one in quotes, or an interval such as [0, 1). */
const STRAY = /^(\{`|\{'[\s.,;)]|\[[\d\s.,-]+\))/;
/** Each costs a pass over the rest of the text. */
const MAX_STRAYS = 10;

export interface Span {
  text: string;
  /** It starts a line, unlike a citation such as [1]. */
  standsApart: boolean;
}

/**
 * The message without its blocks of thinking, whose drafts are no answer. Some servers leave out the first opening tag.
 * With no closing one there is no answer yet. A tag inside JSON is only text.
 */
export function withoutThinking(message: string): string {
  if (!new RegExp(TAG, "i").test(message)) return message;
  const [tags, tagsOrJson] = [new RegExp(TAG, "gi"), new RegExp(`${TAG}|${OPENING.source}`, "gi")];
  let [kept, copied, search] = ["", 0, tagsOrJson];
  for (let at = 0;;) {
    search.lastIndex = at;
    const found = search.exec(message);
    if (!found) return kept + message.slice(copied);
    at = search.lastIndex;
    if (found[1] === undefined) {
      const end = endOfBrackets(message, found.index);
      if (end) at = end;
      else if (/^\s*(```\w*\s*)?$/.test(message.slice(0, found.index))) return message;
      else search = tags;
    } else if (found[1]) [kept, copied] = ["", at];
    else {
      let closing;
      for (tags.lastIndex = at; (closing = tags.exec(message)) && !closing[1];);
      if (!closing) return "";
      kept += `${message.slice(copied, found.index)}\n`;
      at = copied = tags.lastIndex;
    }
  }
}

export function startsAsJson(text: string): boolean {
  return text.startsWith("{") || text.search(OPENING) === 0;
}

/** The outermost objects and lists in `text`. Undefined if one was cut off, as its parts must not pass for answers. */
export function spansIn(text: string): Span[] | undefined {
  const spans: Span[] = [];
  // Any brace opens one, so that the inside of a broken object is not taken for the answer.
  const opening = new RegExp(`${OPENING.source}|\\{`, "g");
  for (let found, strays = 0; (found = opening.exec(text));) {
    const end = endOfBrackets(text, found.index);
    if (end) {
      const standsApart = /(\n|^|:|```\w*)[ \t]*$/.test(text.slice(Math.max(0, found.index - 40), found.index));
      spans.push({ text: text.slice(found.index, end), standsApart });
      opening.lastIndex = end;
    } else if (++strays > MAX_STRAYS || !STRAY.test(text.slice(found.index, found.index + 40))) return undefined;
  }
  return spans;
}

/** Just past the bracket that closes the one at `start`, if any does. */
function endOfBrackets(text: string, start: number): number | undefined {
  for (let [at, depth] = [start, 0]; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
  }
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
