// With no command, writes dist/ and the files that make the repository installable. `keygen` makes the signing key; `release` signs the downloads.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";
import type { Built } from "./src/core/harness.ts";
import { errorText, PluginError, UsageError } from "./src/lib/errors.ts";
import { writeFiles, writeFolder } from "./src/lib/generated.ts";
import { buildPlugin } from "./src/release/bundle.ts";
import { downloadsOf } from "./src/release/downloads.ts";
import { generateKey, loadKey } from "./src/release/keys.ts";
import { BUILDERS, pluginFolders, PROJECT, ROOT, VERSION } from "./src/release/project.ts";
import { buildRootCommand } from "./src/release/root-command.ts";

const USAGE = "Usage: build.ts [keygen | release [--publisher ID] [--key-id ID] [--tag vX.Y.Z]]";
const DIST = join(ROOT, "dist");

function buildAll(): Promise<Built[]> {
  return Promise.all(pluginFolders().map(buildPlugin));
}

async function bundle(): Promise<void> {
  const built = await buildAll();
  for (const { plugin, files } of built) writeFolder(join(DIST, plugin.id), files);
  for (const [, { repositoryFiles }] of BUILDERS) writeFiles(ROOT, await repositoryFiles?.(built, PROJECT) ?? {});
  writeFiles(DIST, await buildRootCommand(built));
}

async function release(args: string[]): Promise<void> {
  const { publisher, "key-id": keyId, tag } = releaseOptions(args);
  if (tag !== undefined && tag !== `v${VERSION}`) {
    throw new PluginError("wrong_tag", `package.json says ${VERSION}, not ${tag}. Tag the commit v${VERSION}.`);
  }
  const key = loadKey();
  const built = await buildAll();
  built.forEach(requireCurrent);
  // A workflow passes a variable that was never set as an empty option.
  const downloads = downloadsOf(built, key, { publisher: publisher || undefined, keyId: keyId || undefined });
  writeFolder(join(DIST, "release"), downloads);
  console.log(`Signed ${VERSION}: ${Object.keys(downloads).length} files in ${join(DIST, "release")}`);
}

function releaseOptions(args: string[]): Partial<Record<"publisher" | "key-id" | "tag", string>> {
  const text = { type: "string" } as const;
  try {
    return parseArgs({ args, options: { "publisher": text, "key-id": text, "tag": text } }).values;
  } catch {
    // Not the parser's own message, which quotes the argument and so perhaps a key.
    throw new UsageError(USAGE);
  }
}

/** What is signed must be what a git install gets. */
function requireCurrent({ plugin, files }: Built): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(DIST, plugin.id, name);
    if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
    throw new PluginError("stale_build", `${path} is not what the sources give. Run \`npm run bundle\` and commit it.`);
  }
}

const [command, ...args] = process.argv.slice(2);
try {
  if (command === undefined) await bundle();
  else if (command === "release") await release(args);
  else if (command === "keygen" && args.length === 0) console.log(generateKey());
  else throw new UsageError(USAGE);
} catch (error) {
  if (!(error instanceof PluginError)) throw error;
  console.error(errorText(error));
  process.exitCode = error instanceof UsageError ? 2 : 1;
} finally {
  await esbuild.stop();
}
