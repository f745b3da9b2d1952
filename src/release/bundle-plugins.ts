// What the bundler does to imports, for a short start-up and a small file.

import { readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import type * as esbuild from "esbuild";

/** esbuild hoists every import, which would load TLS and the rest at each start. This loads each with its user. */
export const lazyBuiltins: esbuild.Plugin = {
  name: "lazy-builtins",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(node:.*|${builtinModules.join("|")})$`) }, ({ path, importer }) => {
      const contents = standInFor(path, readFileSync(importer, "utf8"));
      return { path: contents, namespace: "builtin", sideEffects: false };
    });
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({ contents: path }));
  },
};

/** Exports just the names that `importer` takes. As CommonJS, each import would copy every property of the module. */
function standInFor(specifier: string, importer: string): string {
  const builtin = `process.getBuiltinModule("node:${specifier.replace("node:", "")}")`;
  const clause = new RegExp(`^import (?!type )([^;]*) from ["']${specifier}["']`, "m").exec(importer)?.[1];
  if (!clause || clause.includes("*")) return `module.exports = ${builtin};`;
  const names = /\{([^]*)\}/.exec(clause)?.[1]?.match(/(?<=(^|,)\s*)(?!type )\w+/g);
  return names ? `export const { ${names} } = ${builtin};` : `export default ${builtin};`;
}

/** Libraries that our libraries import for features that we do not use. */
const EXTRAS: Record<string, string> = {
  // The proxy agent's logger, which would print a proxy's password under DEBUG.
  "debug": "export default () => () => {};",
  // Kerberos for proxies, a native module.
  "proxy-agent-negotiate": "export const createNegotiateAuth = undefined;",
  // tmcp's page cursors and resource templates.
  "sqids": "export default undefined;",
  "uri-template-matcher": "export class UriTemplateMatcher {}",
  // A class of its JSON-RPC library.
  "./server-and-client": "module.exports = {};",
};

export const withoutExtras: esbuild.Plugin = {
  name: "without-extras",
  setup(build) {
    const filter = new RegExp(`^(${Object.keys(EXTRAS).join("|")})$`);
    build.onResolve({ filter }, ({ path }) => ({ path, namespace: "extra" }));
    build.onLoad({ filter: /./, namespace: "extra" }, ({ path }) => ({ contents: EXTRAS[path] }));
  },
};

/** A harness's `build.ts` is for the build alone. */
export const withoutBuildTime: esbuild.Plugin = {
  name: "without-build-time",
  setup(build) {
    build.onLoad({ filter: /harnesses[\\/][^\\/]+[\\/]build\.ts$/ }, () => ({ contents: "" }));
  },
};

/** esbuild splits only at `import()`, so a `require` of ours becomes one that link.ts will load `atOnce`. */
export const splitAtRequire: esbuild.Plugin = {
  name: "split-at-require",
  setup(build) {
    build.onLoad({ filter: /\.c?ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("module.exports =", "export default")
        .replace(/(?:module\.)?require(\("\.[^"]*"\))/g, "import$1.atOnce"),
      loader: "ts",
    }));
  },
};

/** typebox's tables for host names take a tenth of a cold check to set up, and few schemas have such a format. */
export const splitAtHostNames: esbuild.Plugin = {
  name: "split-at-host-names",
  setup(build) {
    build.onLoad({ filter: /typebox.*[\\/](idn_)?hostname\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /import \* as Idna from ('.*');([^]*)Idna\./,
        "$2import($1).atOnce.",
      ),
    }));
  },
};
