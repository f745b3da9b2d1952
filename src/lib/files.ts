// Reading the text files that users write, and writing files that nobody may see half done.

import { Buffer } from "node:buffer";
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";

const PRIVATE = 0o600;

/** UTF-8, with or without a BOM. The error's message is a clause: the cause, and the next step if there is one. */
export function readText(path: string, maxBytes: number): string {
  const stats = statSync(path);
  // A pipe or a device would block for ever.
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > maxBytes) throw new Error(`it is larger than ${maxBytes} bytes`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is binary or not UTF-8 text (save it as UTF-8)");
  }
}

/** Readers see the old file or the whole new one. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = PRIVATE): void {
  const draft = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  writeNew(draft, content, mode);
  try {
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** False when the file exists already: of several processes, exactly one gets true. */
export function claimFile(path: string, text: string): boolean {
  try {
    writeNew(path, text, PRIVATE);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST") && statSync(dirname(path)).isDirectory()) return false;
    throw error;
  }
}

function writeNew(path: string, content: string | Uint8Array, mode: number): void {
  mkdirSync(dirname(path), { recursive: true, mode: mode === PRIVATE ? 0o700 : undefined });
  const file = openSync(path, "wx", mode);
  try {
    writeFileSync(file, content);
    fsyncSync(file);
  } catch (error) {
    // A full disk would leave an empty file behind.
    rmSync(path);
    throw error;
  } finally {
    closeSync(file);
  }
}

/** Compares the paths as written, so resolve links first where they matter. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

export function hasCode(error: unknown, code: string): boolean {
  return (error as { code?: unknown } | undefined)?.code === code;
}

export function byteLength(text: string): number {
  return Buffer.byteLength(text);
}
