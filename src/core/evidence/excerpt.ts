// The one rule for line ranges, whoever reads the lines: mask the whole, then cut.

import { TooLargeError } from "../../lib/errors.ts";
import type { Door, MaskedLine } from "../door.ts";
import type { FileText } from "../reader.ts";

/** Text may be this many times the limit before its colours are stripped and its secrets masked. */
export const ALLOWANCE = 8;

/** Lines count from 1. */
export interface LineRange {
  first: number;
  last: number;
}

export interface Excerpt extends LineRange {
  lines: MaskedLine[];
}

export const WHOLE: LineRange = { first: 1, last: Infinity };

/** A range that reaches past the end is pulled back inside. */
export function excerptOf({ text, cutLines }: FileText, range: LineRange, door: Door, maxBytes: number): Excerpt {
  // Split no further than the range can reach, or than could fit.
  const start = Math.max(range.first, 1);
  const reach = Math.min(Math.max(start, range.last), start + maxBytes * ALLOWANCE + 1, text.length + 1);
  const raw = text.replace(/\r?\n$/, "").split(/\r?\n/, reach);
  const [first, last] = [Math.min(start, raw.length), raw.length];
  const wanted = raw.slice(first - 1);
  // Before masking, so that oversized input costs no scan.
  assertWithin(wanted.join("\n").length, maxBytes * ALLOWANCE);
  if (cutLines?.some((line) => line >= first && line <= last)) {
    throw new Error("the harness's read tool cuts one of its lines short");
  }
  const lineAt = door.lines(text, last);
  return { first, last, lines: wanted.map((_, index) => lineAt(first - 1 + index)) };
}

export function assertWithin(size: number, limit: number): void {
  if (size <= limit) return;
  throw new TooLargeError("context_too_large", "The evidence is too large. Send fewer files, or narrower line ranges.");
}
