// What the readers of labels report.

import type { SecretName } from "../names.ts";
import type { Range } from "../spans.ts";

/** A value that stands under a secret's name. */
export interface Labelled extends Range {
  name: SecretName;
}

/** Where the value is within `cell`, which begins at `offset`: without its padding and quotes. */
export function valueIn(cell: string, offset: number): Range {
  const trimmed = cell.trim();
  const quotes = /^(["'`]).*\1$/s.test(trimmed) ? 1 : 0;
  const start = offset + cell.length - cell.trimStart().length;
  return { start: start + quotes, end: start + trimmed.length - quotes };
}

export interface Line {
  text: string;
  start: number;
}

/** The lines that are not empty. */
export function* linesOf(text: string): Generator<Line> {
  for (const line of text.matchAll(/[^\r\n]+/g)) yield { text: line[0], start: line.index };
}
