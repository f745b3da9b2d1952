// Reading the text files that users write, writing files that nobody may see half done, and deleting them.
// Node's `rmSync` is of no use: on Windows, some versions do nothing or crash under a non-ASCII path.

import { Buffer } from "node:buffer";
import {
  closeSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { failure } from "./errors.ts";

const PRIVATE = 0o600;
/** Ends the name of a file that is still being written. */
export const DRAFT = ".tripod-draft";
/** What Windows answers while an antivirus or a reader holds a file, or its deletion is pending. WSL says EACCES. */
const HELD = ["EPERM", "EBUSY", "EACCES", "ENOTEMPTY"];
const PAUSES_MS = [5, 10, 25, 50, 100, 200, 400, 800];

export const NOT_A_FILE = { en: "it is not a regular file", zh: "它不是普通文件" };

/** UTF-8, with or without a BOM. The error's message is a clause: the cause, and the next step if there is one. */
export function readText(path: string, maxBytes: number): string {
  const stats = statSync(path);
  // A pipe or a device would block for ever.
  if (!stats.isFile()) throw failure("unreadable", NOT_A_FILE);
  if (stats.size > maxBytes) {
    throw failure("unreadable", { en: `it is larger than ${maxBytes} bytes`, zh: `它超过了 ${maxBytes} 字节` });
  }
  const bytes = readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw failure("unreadable", {
      en: "it is binary or not UTF-8 text (save it as UTF-8)",
      zh: "它不是 UTF-8 文本（请另存为 UTF-8）",
    });
  }
}

/** Readers see the old file or the whole new one. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = PRIVATE): void {
  writeTogether([{ path, content, mode }]);
}

/** As `writeAtomically`, and no file is replaced until the disk has taken them all. */
export function writeTogether(files: { path: string; content: string | Uint8Array; mode: number }[]): void {
  const ending = `.${Math.random().toString(36).slice(2)}${DRAFT}`;
  try {
    for (const { path, content, mode } of files) writeNew(path + ending, content, mode);
    for (const { path } of files) move(path + ending, path);
  } catch (error) {
    for (const { path } of files) discardFile(path + ending);
    throw error;
  }
}

/** Deletes the drafts of `path` that killed processes have left. Nobody may be writing it. */
export function discardDrafts(path: string): void {
  const [folder, start] = [dirname(path), `${basename(path)}.`];
  try {
    for (const name of readdirSync(folder)) {
      if (name.startsWith(start) && name.slice(name.indexOf(".", start.length)) === DRAFT) {
        discardFile(join(folder, name));
      }
    }
  } catch {
    // There is no such folder, or they stay behind.
  }
}

export function makeFolder(path: string, mode?: number): void {
  try {
    mkdirSync(path, { recursive: true, mode });
  } catch (error) {
    // Node's word for a disk that is full or read-only. One level at a time, it gives the true cause.
    if (!hasCode(error, "ENOENT") || dirname(path) === path) throw error;
    makeFolder(dirname(path), mode);
    mkdirSync(path, { mode });
  }
}

/** Renames a file or a folder. */
export function move(from: string, to: string): void {
  patiently(() => renameSync(from, to));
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
  makeFolder(dirname(path), mode === PRIVATE ? 0o700 : undefined);
  const file = patiently(() => openSync(path, "wx", mode));
  try {
    writeFileSync(file, content);
    fsyncSync(file);
  } catch (error) {
    // A full disk would leave an empty file behind.
    discardFile(path);
    throw error;
  } finally {
    closeSync(file);
  }
}

/** Deletes a file, or a link but not its target. That there is none is no fault. */
export function removeFile(path: string): void {
  unlessAbsent(() => patiently(() => unlinkSync(path)));
}

/** For tidying up, whose failure must not replace the outcome of the work itself. */
export function discardFile(path: string): void {
  try {
    removeFile(path);
  } catch {
    // It stays behind.
  }
}

/** As `removeFile`, but also deletes a folder with all that it holds. */
export function removeTree(path: string): void {
  unlessAbsent(() => {
    if (!lstatSync(path).isDirectory()) return removeFile(path);
    for (const name of readdirSync(path)) removeTree(join(path, name));
    patiently(() => rmdirSync(path));
  });
}

function unlessAbsent(remove: () => void): void {
  try {
    remove();
  } catch (error) {
    if (!hasCode(error, "ENOENT") && !hasCode(error, "ENOTDIR")) throw error;
  }
}

/** Repeats a step while its file is held, for under two seconds. */
function patiently<T>(step: () => T): T {
  for (const pause of PAUSES_MS) {
    try {
      return step();
    } catch (error) {
      if (!HELD.some((code) => hasCode(error, code))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return step();
}

export function hasCode(error: unknown, code: string): boolean {
  return (error as { code?: unknown } | undefined)?.code === code;
}

export function byteLength(text: string): number {
  return Buffer.byteLength(text);
}
