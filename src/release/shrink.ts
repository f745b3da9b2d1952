// Keeps a built file small: leaves out what its plugin cannot reach, and compresses libraries that few runs load.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { takesLogins } from "../core/login.ts";
import type { Plugin } from "../core/plugin.ts";
import { packText } from "../lib/archives.ts";
import { BUILDERS, ROOT } from "./project.ts";

export function withoutUnused(plugin: Plugin): esbuild.Plugin {
  // Only a plugin with an answer runs a harness headless, and only one that takes logins opens them.
  const inEach = [
    ...plugin.turns?.answer ? [] : ["headless.ts"],
    ...takesLogins(plugin) ? [] : ["login.ts", "login/index.ts"],
  ];
  const unused = BUILDERS.flatMap(([id, { unusedFiles }]) =>
    [...inEach, ...unusedFiles?.(plugin) ?? []].map((path) => join(ROOT, "src", "harnesses", id, path))
  );
  return {
    name: "without-unused",
    setup(build) {
      build.initialOptions.logOverride = { "import-is-undefined": "silent" };
      build.onLoad(
        { filter: /harnesses/ },
        ({ path }) => unused.includes(path) ? { contents: "" } : undefined,
      );
    },
  };
}

/** Unpacking one takes a few milliseconds, and spares every start its parsing. */
const RARELY_LOADED = ["js-yaml", "ky", "https-proxy-agent", "ignore", "@deepseek-ai/schemastery"];

/** Adds the files of each library that it packs to `inputs`, for their licences. */
export function packedLibraries(options: esbuild.BuildOptions, inputs: string[]): esbuild.Plugin {
  return {
    name: "packed-libraries",
    setup(build) {
      const filter = new RegExp(`^(${RARELY_LOADED.join("|")})$`);
      build.onResolve({ filter }, ({ path }) => ({ path, namespace: "packed" }));
      build.onLoad({ filter: /./, namespace: "packed" }, async ({ path }) => {
        const names = namesTakenFrom(path);
        const stdin = { contents: `export { ${names.join()} } from "${path}";`, resolveDir: ROOT };
        const { outputFiles = [], metafile } = await esbuild.build({
          ...options,
          stdin,
          format: "iife",
          globalName: "library",
        });
        inputs.push(...shippedIn(metafile));
        const packed = JSON.stringify(packText(`${outputFiles[0]?.text}return library;`));
        const exported = names.map((name, n) => `const _${n} = library.${name}; export { _${n} as ${name} };`);
        return {
          contents: `import { unpackText } from "./src/lib/packed.ts";
            const library = Function(unpackText(${packed}))(); ${exported.join("")}`,
          resolveDir: ROOT,
        };
      });
    },
  };
}

/** By any of our files, in an `import` statement or by destructuring an `import()`. */
function namesTakenFrom(library: string): string[] {
  const taking = new RegExp(`(?:import (?!type )|const )([^;=]*)(?: from |= await import\\()"${library}"`, "g");
  const clauses = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => [...readFileSync(join(ROOT, "src", path), "utf8").matchAll(taking)]);
  const names = clauses.flatMap(([, clause = ""]) => [
    ...clause.startsWith("{") ? [] : ["default"],
    ...clause.match(/(?<=[{,]\s*)(?!type )\w+/g) ?? [],
  ]);
  return [...new Set(names)].sort();
}

export function shippedIn(metafile: esbuild.Metafile | undefined): string[] {
  return Object.values(metafile?.outputs ?? {}).flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
}
