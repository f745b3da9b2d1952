// Sets of generated files, and writing them to disk.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { removeFile, writeTogether } from "./files.ts";
import { identityOf } from "./same-file.ts";

/** Text by path, with forward slashes. */
export type Files = Record<string, string>;

/** Text or bytes by path, with forward slashes. */
export type Contents = Record<string, string | Uint8Array>;

export function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function under(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}

/** Replaces each file in one step, since a harness may be reading it. */
export function writeFiles(folder: string, files: Contents): void {
  writeTogether(
    Object.entries(files).map(([name, content]) => ({ path: join(folder, name), content, mode: modeOf(name) })),
  );
}

/** Makes `folder` hold exactly these files. */
export function writeFolder(folder: string, files: Contents): void {
  writeFiles(folder, files);
  const written = new Set(Object.keys(files).map((name) => identityOf(join(folder, name))));
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !written.has(identityOf(path))) removeFile(path);
  }
}

/** Programs are executable, so that npm's bin links work. */
export function modeOf(name: string): number {
  return name.endsWith(".mjs") ? 0o755 : 0o644;
}
