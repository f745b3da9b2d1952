// The examples in a program's own documentation, which are full of made-up tokens and passwords.

import { allMatches } from "./rules.ts";
import { looksLikeStrongPassword, looksRandom } from "./shapes.ts";
import type { Range, Span } from "./spans.ts";

/** A doc comment, a docstring or a section of POD. Each also matches when it never ends, to keep time linear. */
const DOCUMENTATION =
  /^[ \t]{0,40}\/\*\*\r?\n[^]*?(?:(\*\/)|(?![^]))|"""(?<=(?::\r?\n\s{1,40}|(?<![^])(?:#.{0,200}\r?\n|\r?\n){0,30})r?""")[^]*?(?:(""")|(?![^]))|^=head\d [^]*?(?:(^=cut)|(?![^]))/gm;
const START_OF_EXAMPLE = /\bexamples?\b|\be\.g\.|>>>|```|SYNOPSIS|::$/im;

/** Within an example only a value that could well be real counts: a long random one, or a strong password. */
export function withoutExamples(spans: Span[], text: string): Span[] {
  if (spans.length === 0) return spans;
  const examples = examplesIn(text).reverse();
  return spans.sort((a, b) => a.start - b.start).filter(({ start, end }) => {
    while ((examples.at(-1)?.end ?? Infinity) <= start) examples.pop();
    if (start < (examples.at(-1)?.start ?? Infinity)) return true;
    const value = text.slice(start, end);
    return looksLikeStrongPassword(value) || (value.length >= 32 && looksRandom(value));
  });
}

function examplesIn(text: string): Range[] {
  return allMatches(DOCUMENTATION, text).flatMap(({ 0: block, 1: comment, 2: docstring, 3: pod, index }) => {
    const start = (comment ?? docstring ?? pod) ? block.search(START_OF_EXAMPLE) : -1;
    return start < 0 ? [] : [{ start: index + start, end: index + block.length }];
  });
}
