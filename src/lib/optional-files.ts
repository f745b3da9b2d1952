// Looking at files that need not be there. One that is absent, unreadable or forbidden counts as empty.

import { type Dirent, readdirSync, type Stats, statSync } from "node:fs";
import { readText } from "./files.ts";
import { isAllowed } from "./permissions.ts";

const MAX_BYTES = 1024 * 1024;

export function textIfAny(path: string): string {
  return attempt(path, () => readText(path, MAX_BYTES)) ?? "";
}

export function entriesIfAny(folder: string): Dirent[] {
  return attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function statIfAny(path: string): Stats | undefined {
  return attempt(path, () => statSync(path));
}

function attempt<T>(path: string, read: () => T): T | undefined {
  try {
    return isAllowed({ name: "read", path }) ? read() : undefined;
  } catch {
    return undefined;
  }
}
