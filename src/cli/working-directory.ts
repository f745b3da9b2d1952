// The working directory of a plugin's own process. Some harnesses start its server in the installed plugin's folder.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import type { Bundle } from "../core/bundle.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { userHome } from "../lib/homes.ts";
import { isAllowed } from "../lib/permissions.ts";
import { isSameFile } from "../lib/same-file.ts";
import { tripodHome } from "./settings-file.ts";

/** Undefined when it is the installed plugin's folder, which is nobody's workspace. */
export function workingDirectory({ path }: Bundle): string | undefined {
  const cwd = process.cwd();
  const marks = HARNESSES.flatMap(({ dialect }) => dialect?.pluginFolderMark ?? []);
  const isMarked = (mark: string): boolean =>
    isAllowed({ name: "read", path: join(cwd, mark) }) && existsSync(join(cwd, mark));
  return marks.some(isMarked) && isSameFile(cwd, dirname(path)) ? undefined : cwd;
}

/** An upgrade renames the plugin's folder, which Windows refuses while it is a process's working directory. */
export function leavePluginFolder(): void {
  try {
    // A relative one must go on naming the same folder.
    if (process.env.TRIPOD_HOME) process.env.TRIPOD_HOME = tripodHome();
    process.chdir(userHome());
  } catch {
    // With no home, or no permission from Deno, the server still serves.
  }
}
