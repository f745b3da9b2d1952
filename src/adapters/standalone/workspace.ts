import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import type { Bundle } from "../bundle.ts";

/** The working directory, unless that is the installed plugin's own folder, where Codex starts a plugin's server. */
export function workingDirectory({ path }: Bundle): string | undefined {
  const cwd = process.cwd();
  return cwd === dirname(path) && existsSync(join(cwd, ".codex-plugin")) ? undefined : cwd;
}
