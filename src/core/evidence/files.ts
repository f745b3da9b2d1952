// A file as evidence: through the harness where it has a reader, else inside the workspace only.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { readText } from "../../lib/files.ts";
import { statIfAny } from "../../lib/optional-files.ts";
import { isInside } from "../../lib/same-file.ts";
import type { FileText } from "../reader.ts";
import { ALLOWANCE, type Excerpt, excerptOf, type LineRange } from "./excerpt.ts";
import type { Gathering } from "./gathering.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;
export const MAX_FILES = 500;
/** A harness reads page by page, so it stops this far past a range. A label after its secret is well within that. */
const LINES_AHEAD = 2000;

export async function readFile(source: string, range: LineRange, into: Gathering): Promise<Excerpt> {
  return excerptOf(await textOf(source, range, into), range, into.door, into.options.maxBytes);
}

async function textOf(source: string, { first, last }: LineRange, into: Gathering): Promise<FileText> {
  const { reader } = into.call;
  if (!reader) {
    const text = readText(inside(into.workspace, source), MAX_FILE_BYTES);
    if (text.includes("\0")) throw new Error("it is binary or not UTF-8 text (save it as UTF-8)");
    return { text };
  }
  const maxBytes = first > 1 ? MAX_FILE_BYTES : into.options.maxBytes * ALLOWANCE + 1;
  const file = await reader.file(source, Math.max(first, last, 1) + LINES_AHEAD, maxBytes);
  if (file.text.length >= MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
  return file;
}

/** A file that exists is that file, even with a name like `[id].tsx`. */
export function namesManyFiles(source: string, workspace: string | undefined): boolean {
  if (!workspace) return false;
  return statIfAny(resolve(workspace, source))?.isDirectory() ?? /[*?[{]/.test(source);
}

export function inside(workspace: string, source: string): string {
  const path = realpathSync(resolve(workspace, source));
  if (!isInside(workspace, path)) throw new Error("it is outside the workspace");
  return path;
}
