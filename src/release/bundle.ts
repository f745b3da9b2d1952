// Bundles one plugin's folder into a single file that imports nothing but Node's own modules.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { folderOf } from "../cli/plugin-folder.ts";
import type { Built } from "../core/harness.ts";
import { withLogins } from "../core/login.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { lazyBuiltins, splitAtHostNames, splitAtRequire, withoutBuildTime, withoutExtras } from "./bundle-plugins.ts";
import { link, UNPACKER } from "./link.ts";
import { BUILDERS, PROJECT, ROOT, VERSION } from "./project.ts";
import { schemasOf } from "./schemas.ts";
import { withoutUnused } from "./shrink.ts";

const MAX_BYTES = 400 * 1024;

export const OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "es2023",
  minify: true,
  legalComments: "none",
  metafile: true,
  write: false,
  plugins: [lazyBuiltins, withoutExtras],
} satisfies esbuild.BuildOptions;

export async function buildPlugin(folder: string): Promise<Built> {
  const index = join(folder, "index.ts");
  const plugin: Plugin = withLogins((await import(pathToFileURL(index).href)).default, HARNESSES);
  const source = { plugin, folder, schemas: schemasOf(plugin) };
  const assets = await Promise.all(BUILDERS.map(async ([id, { asset }]) => [id, await asset?.(source, PROJECT)]));
  const built = { version: VERSION, schemas: source.schemas, assets: Object.fromEntries(assets) };
  const chunks = await esbuild.build({
    ...OPTIONS,
    stdin: {
      contents: `import plugin from ${JSON.stringify(index)};
        import { createEntry } from "./src/cli/entry.ts";
        export default (built, meta) => createEntry(plugin, built, meta);`,
      resolveDir: ROOT,
    },
    entryPoints: [UNPACKER],
    splitting: true,
    outdir: "chunks",
    plugins: [withoutBuildTime, withoutUnused(plugin), splitAtRequire, splitAtHostNames, ...OPTIONS.plugins],
  });
  const module = link(chunks, "<stdin>", `${JSON.stringify(built)}, import.meta`);
  // A template literal is slower to skim than a string.
  const minified = await esbuild.transform(module, { minify: true, supported: { "template-literal": false } });
  const code = `#!/usr/bin/env node\n${minified.code}${notices(shippedIn(chunks.metafile))}`;
  const size = new TextEncoder().encode(code).length;
  if (size > MAX_BYTES) throw new Error(`${plugin.id}.mjs is ${size} bytes; the limit is ${MAX_BYTES}.`);
  return { ...source, files: await folderOf(plugin, built, code) };
}

function shippedIn({ outputs }: esbuild.Metafile): string[] {
  return Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
}

/** Each distinct licence text once, under the copyright lines of all who use it. */
function notices(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const holders = new Map<string, string[]>();
  for (const folder of [".", ...[...folders].sort()].map((folder) => join(ROOT, folder))) {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    const text = file ? readFileSync(join(folder, file), "utf8") : "";
    const copyright = /^\W*Copyright .*/m.exec(text)?.[0].trim() ?? `By ${author?.name ?? author ?? "its authors"}`;
    const terms = text.slice(text.search(/Permission (is|to)/)).replace(/['"“”]/g, '"').replace(/\s+/g, " ").trim();
    holders.set(terms, [...holders.get(terms) ?? [], `${name} ${version} (${license}). ${copyright}`]);
  }
  const sections = [...holders].map(([terms, lines]) => [...lines, terms].join("\n").trim());
  return `/*! Licences\n\n${sections.join("\n\n").replaceAll("*/", "* /")}\n*/\n`;
}
