// The one rule for line ranges, whoever reads the lines.

import type { Excerpt } from "./reader.ts";

/** A range that reaches past the end is pulled back inside. Lines count from 1. */
export function clampRange(first: number, last: number, total: number): [first: number, last: number] {
  const start = Math.max(1, Math.min(first, total));
  return [start, Math.min(Math.max(last, start), total)];
}

export function excerptOf(text: string, first: number, last: number): Excerpt {
  // Split no further than the range can reach.
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/, Math.min(Math.max(first, last, 1), text.length + 1));
  const [start, end] = clampRange(first, last, lines.length);
  return { firstLine: start, lines: lines.slice(start - 1, end) };
}
