// Writes dist/<id>/ for every plugin.

import { join } from "node:path";
import * as esbuild from "esbuild";
import { buildPlugin } from "./src/release/bundle.ts";
import { pluginFolders, ROOT } from "./src/release/project.ts";
import { writeFolder } from "./src/release/write.ts";

for (const { plugin, files } of await Promise.all(pluginFolders().map(buildPlugin))) {
  writeFolder(join(ROOT, "dist", plugin.id), files);
}
await esbuild.stop();
