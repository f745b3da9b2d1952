// The checkout: its root, its one version number, its licence, its plugins and its harnesses.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Builder, Project } from "../core/harness.ts";
import { HARNESSES } from "../harnesses/index.ts";

export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));
export const VERSION: string = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version;
export const PROJECT: Project = { root: ROOT, version: VERSION, license: readFileSync(join(ROOT, "LICENSE"), "utf8") };

/** What each harness adds to the build, by its id. */
export const BUILDERS: [string, Builder][] = await Promise.all(
  HARNESSES.map(async ({ id, build }): Promise<[string, Builder]> => [id, await build?.() ?? {}]),
);

export function pluginFolders(): string[] {
  const parent = join(ROOT, "src", "plugins");
  return readdirSync(parent, { withFileTypes: true }).filter((entry) => entry.isDirectory())
    .map(({ name }) => join(parent, name)).sort();
}
