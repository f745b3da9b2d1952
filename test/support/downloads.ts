// A release of the built plugins, signed with a throwaway key.
import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import advisor from "../../src/plugins/advisor/index.ts";
import jev from "../../src/plugins/jev/index.ts";
import structuredOutput from "../../src/plugins/structured-output/index.ts";
import { writeFolder } from "../../src/lib/generated.ts";
import { downloadsOf } from "../../src/release/downloads.ts";
import { PROJECT } from "../../src/release/project.ts";
import { schemasOf } from "../../src/release/schemas.ts";
import { builtFile } from "./sandbox.ts";

export const PLUGINS = [advisor, jev, structuredOutput];

export const throwawayKey = () => generateKeyPairSync("ed25519");

/** Every file under `folder`, by its path with forward slashes. */
export function filesIn(folder, encoding = "utf8") {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(
    paths.sort().map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path), encoding)]),
  );
}

/** A plugin as the build leaves it in `folder`. */
export const builtOf = (plugin, folder = dirname(builtFile(plugin.id))) => ({
  plugin,
  schemas: schemasOf(plugin),
  files: filesIn(folder),
});
export const builtFolders = () => PLUGINS.map((plugin) => builtOf(plugin));
export const ORIGIN = { ...PROJECT, publisher: "tripod" };

/** Writes the downloads into the sandbox, and returns their folder. */
export function download(box) {
  const folder = join(box.root, "下载 folder");
  writeFolder(folder, downloadsOf(builtFolders(), throwawayKey().privateKey));
  return folder;
}
