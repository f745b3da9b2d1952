// What a finding is, and how findings become masks.

const KINDS = [
  "api key",
  "token",
  "password",
  "secret",
  "private key",
  "cookie",
  "email",
  "phone number",
  "id number",
  "card number",
] as const;

export type Kind = typeof KINDS[number];

export interface Range {
  start: number;
  end: number;
}

export interface Span extends Range {
  kind: Kind;
  /** A further line of an item that is already counted. */
  continues?: boolean;
}

export interface Redaction<T> {
  value: T;
  /** The kind of each masked item, never the item itself. */
  found: string[];
}

const MASK = new RegExp(`\\[REDACTED:(?:${KINDS.join("|")})\\]`, "g");

/** A colour as logs and JSON spell it. It may be source code, so it stays, and finders see spaces in its place. */
const SPELLED_COLOUR = /(?:\\{1,2}(?:u001b|x1b|033|e)|\^\[|␛)\[[\d;]{0,20}[mK]/gi;

/** The kind of each mask in a text. */
export function kindsMaskedIn(text: string): string[] {
  return (text.match(MASK) ?? []).map((mask) => mask.slice("[REDACTED:".length, -1));
}

/** A mask can expose a neighbour by ending a word. The cap keeps a crafted chain of them from costing quadratic time. */
const MAX_PASSES = 5;

export function maskSpans(text: string, find: (text: string) => Span[]): Redaction<string> {
  const found: string[] = [];
  let value = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    // Finders see earlier masks as stars, so that none of them reads the words inside a mask.
    const starred = value.replace(MASK, (mask) => "*".repeat(mask.length))
      .replace(SPELLED_COLOUR, (code) => " ".repeat(code.length));
    const fresh = find(starred).filter(({ start, end }) => /[^*]/.test(starred.slice(start, end)));
    // A span that ends inside an earlier mask takes the rest of it.
    for (const span of fresh) while (starred[span.end - 1] === "*" && starred[span.end] !== value[span.end]) span.end++;
    const spans = merge(fresh);
    if (spans.length === 0) break;
    for (const span of spans) if (!span.continues) found.push(span.kind);
    value = replaceSpans(value, spans);
  }
  return { value, found };
}

/** Overlapping spans become one. Of two that start together, the one found first names the kind. */
function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

function replaceSpans(text: string, spans: Span[]): string {
  let result = "";
  let position = 0;
  for (const { start, end, kind } of spans) {
    const lineBreaks = text.slice(start, end).match(/\r?\n/g)?.join("") ?? "";
    result += `${text.slice(position, start)}[REDACTED:${kind}]${lineBreaks}`;
    position = end;
  }
  return result + text.slice(position);
}
