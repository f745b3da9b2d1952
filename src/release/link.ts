// Joins esbuild's chunks into one module. A runtime parses all code that it is given, at 30 KB a millisecond, but only
// skims text. So each chunk is kept as text, and compiled when it is first imported.

import { basename } from "node:path";
import type * as esbuild from "esbuild";
import { packText } from "../lib/archives.ts";

export type Chunks = esbuild.BuildResult<{ metafile: true; write: false }>;

/** Must be among the build's entry points. */
export const UNPACKER = "src/lib/packed.ts";

// What only these need is compressed, to keep the file within its limit. Unpacking takes a millisecond or two.
const RARE_ENTRIES =
  /^src\/(harnesses\/(?!.*dialect)|cli\/(?!main|call|host|file-keys))|\/(log|prune|check|setup-report)\.ts$/;
const RARE_LIBRARIES = /node_modules\/(js-yaml|ky|https-proxy-agent|ignore|@deepseek-ai\/(schemastery|cosmokit))\//;
const LEAST_TO_PACK = 1500;

// esbuild writes a chunk's imports first and its exports last, so these never look inside other code.
const IMPORTS = /import(?:\{([^}]*)\}from)?"\.\/([^"]+)";/gy;
const EXPORTS = /export\{([^}]*)\};?\s*$/;
const DYNAMIC_IMPORTS = /import\("\.\/([^"]+)"\)(\.atOnce)?/g;

const LOADER = `const loaded = [];
const compile = (text) => Function("$load", "$compile", '"use strict";' + text)(load, compile);
const load = (n) => loaded[n] ??= compile(chunks[n]) ?? {};`;

/** The module's default export is what that of `entry` returns, given the code in `args`. */
export function link({ outputFiles, metafile }: Chunks, entry: string, args: string): string {
  assertLinkable(metafile);
  const names = outputFiles.map(({ path }) => basename(path));
  const outputs = new Map(Object.entries(metafile.outputs).map(([path, output]) => [basename(path), output]));
  const load = (name: string): string => `$load(${names.indexOf(name)})`;
  const chunkOf = (file: string): string => names.find((name) => outputs.get(name)!.entryPoint === file)!;
  const oftenLoaded = [...outputs].filter(([, { entryPoint }]) => entryPoint && !RARE_ENTRIES.test(entryPoint))
    .flatMap(([name, output]) => [name, ...importsOf(output)]);
  const chunks = outputFiles.map(({ path, text }) => {
    const { inputs, ...output } = outputs.get(basename(path))!;
    const loadedByOthers = importsOf(output).flatMap((name) => importsOf(outputs.get(name)!));
    const body = asFunctionBody(text, load, loadedByOthers);
    const isRare = !oftenLoaded.includes(basename(path)) || Object.keys(inputs).some((one) => RARE_LIBRARIES.test(one));
    const isWorthPacking = isRare && body.length > LEAST_TO_PACK;
    return isWorthPacking ? `return $compile(${load(chunkOf(UNPACKER))}.unpackText("${packText(body)}"))` : body;
  });
  return `const chunks = ${JSON.stringify(chunks)};\n${LOADER}
export default load(${names.indexOf(chunkOf(entry))}).default(${args});\n`;
}

/** esbuild lists all that a chunk needs before it runs, and not only what it names. */
function importsOf({ imports }: Pick<esbuild.Metafile["outputs"][string], "imports">): string[] {
  return imports.filter(({ kind }) => kind === "import-statement").map(({ path }) => basename(path));
}

/** Refuses the two mixtures of CommonJS and ES modules whose exports would be missing at run time. */
function assertLinkable({ inputs }: esbuild.Metafile): void {
  for (const [file, { format, imports }] of Object.entries(inputs)) {
    for (const { path, kind } of imports) {
      const target = inputs[path]?.format;
      // esbuild would fill in its exports only after their importers have copied them.
      if (target === "esm" && (format === "cjs" || kind === "require-call")) {
        throw new Error(`${file} requires the ES module ${path}. Import it from an ES module instead.`);
      }
      // Its chunk would have a default export and no other.
      if (target === "cjs" && kind === "dynamic-import") {
        throw new Error(`${file} calls import() on ${path}. Use an import statement, or process.getBuiltinModule.`);
      }
    }
  }
}

/** Imports become constants, which holds as long as no module assigns to what it exports. */
function asFunctionBody(module: string, load: (name: string) => string, loadedByOthers: string[]): string {
  return module
    .replace(IMPORTS, (_, names, from) => {
      if (names) return `const{${names.replaceAll(" as ", ":")}}=${load(from)};`;
      return loadedByOthers.includes(from) ? "" : `${load(from)};`;
    })
    .replace(DYNAMIC_IMPORTS, (_, from, atOnce) => atOnce ? load(from) : `(async()=>${load(from)})()`)
    .replace(EXPORTS, (_, names) => `return{${names.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}}`);
}
