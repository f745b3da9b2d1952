// Runs a table of pattern rules over a text.

import type { Kind, Span } from "./spans.ts";

/**
 * What a text must hold to be worth compiling and running a pattern for: one of some lower-case strings. A hint that is
 * a pattern itself costs a compilation too, so rules share those.
 */
export type Hint = readonly string[] | RegExp;

export interface Rule {
  kind: Kind;
  /**
   * Global. The secret is the last group that took part, or the whole match, and it ends where the match ends.
   * To keep time linear, a repetition that can be followed by a failure is bounded or starts only at a word's edge.
   */
  pattern: RegExp;
  hint: Hint;
  accept?: (secret: string, match: RegExpExecArray) => boolean;
}

/** As `matchAll`, which is several times slower on short texts because it copies the pattern. */
export function allMatches(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** What a sticky pattern matches at `position`. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

export function textBefore({ input, index }: RegExpExecArray, length: number): string {
  return input.slice(Math.max(0, index - length), index);
}

export function textAfter({ 0: whole, input, index }: RegExpExecArray, length: number): string {
  return input.slice(index + whole.length, index + whole.length + length);
}

/** Those whose hint the text has. */
export function hintedIn<T extends { hint: Hint }>(text: string, candidates: readonly T[]): T[] {
  const lower = text.toLowerCase();
  return candidates.filter(({ hint }) =>
    hint instanceof RegExp ? hint.test(text) : hint.some((one) => lower.includes(one))
  );
}

export function findByRules(rules: readonly Rule[], text: string): Span[] {
  const spans: Span[] = [];
  for (const { kind, pattern, accept } of hintedIn(text, rules)) {
    for (const match of allMatches(pattern, text)) {
      const secret = match.findLast((group) => group !== undefined) ?? "";
      const end = match.index + match[0].length;
      if (!accept || accept(secret, match)) spans.push({ start: end - secret.length, end, kind });
    }
  }
  return spans;
}
