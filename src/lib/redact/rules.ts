// Runs a table of pattern rules over a text.

import type { Kind, Span } from "./spans.ts";

export interface Rule {
  kind: Kind;
  /**
   * Global. The secret is the last group that took part, or the whole match, and it ends where the match ends.
   * To keep time linear, a repetition that can be followed by a failure is bounded or starts only at a word's edge.
   */
  pattern: RegExp;
  /** A cheap test that spares most texts the compiling and running of `pattern`. */
  hint?: RegExp;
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

export function findByRules(rules: readonly Rule[], text: string): Span[] {
  const spans: Span[] = [];
  for (const { kind, pattern, hint, accept } of rules) {
    if (hint && !hint.test(text)) continue;
    for (const match of allMatches(pattern, text)) {
      const secret = match.findLast((group) => group !== undefined) ?? "";
      const end = match.index + match[0].length;
      if (!accept || accept(secret, match)) spans.push({ start: end - secret.length, end, kind });
    }
  }
  return spans;
}
