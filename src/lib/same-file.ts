// Comparing files by what they are. Their spelling differs with links, and with case on Windows and macOS.

import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** Equal for every path to one file. A file that cannot be looked at has only its spelling. */
export function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    // Some network drives number no file.
    return ino ? `${dev}:${ino}` : realpathSync(path);
  } catch {
    return resolve(path);
  }
}

export function isSameFile(one: string, other: string): boolean {
  return identityOf(one) === identityOf(other);
}

/** Whether `path` leads to `folder` or below it, after links. It need not exist yet. */
export function isInside(folder: string, path: string): boolean {
  const wanted = identityOf(folder);
  const existing = lineageOf(resolve(path)).find((ancestor) => existsSync(ancestor));
  return !!existing && lineageOf(realpathSync(existing)).some((ancestor) => identityOf(ancestor) === wanted);
}

/** The path, then each folder above it. */
export function lineageOf(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...lineageOf(dirname(path))];
}
