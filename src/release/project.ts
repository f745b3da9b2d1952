// The checkout: its root, its one version number, its licence and its plugins.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));
export const VERSION: string = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version;
export const LICENSE: string = readFileSync(join(ROOT, "LICENSE"), "utf8");

export function pluginFolders(): string[] {
  const parent = join(ROOT, "src", "plugins");
  return readdirSync(parent, { withFileTypes: true }).filter((entry) => entry.isDirectory())
    .map(({ name }) => join(parent, name)).sort();
}
