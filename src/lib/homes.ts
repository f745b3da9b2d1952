// The folders in which programs keep a user's things, and looking into them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { launchVariable } from "./environment.ts";

/** The folder that `variable` names, else `name` in the user's home. */
export function homeFolder(variable: string, name: string): string {
  return resolve(launchVariable(variable)?.trim() || join(userHome(), name));
}

/** Loads `node:os` only now, since Deno wants a permission for it. */
export function userHome(): string {
  return process.getBuiltinModule("node:os").homedir();
}

/** Empty when there is no such file. */
export function textAt(...parts: string[]): string {
  const path = join(...parts);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Sorted, and without hidden ones. Empty when there is no such folder. */
export function namesIn(...parts: string[]): string[] {
  const path = join(...parts);
  return existsSync(path) ? readdirSync(path).filter((name) => !name.startsWith(".")).sort() : [];
}
