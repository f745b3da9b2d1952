// The default export of every built file. It tells the hosts apart, and loads only the adapter that is needed.

import { realpathSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { packageName } from "../core/define.ts";
import type { Plugin } from "../core/types.ts";
import type { Bundle } from "../core/bundle.ts";
import type { Schemas } from "../harnesses/dsh/runtime/config.ts";
import type { Context } from "../harnesses/dsh/runtime/services.ts";
import type { Runtime } from "../harnesses/ipollowork/service.ts";

type Entry = (host: Context | Runtime, config?: Record<string, unknown>) => Promise<object | undefined>;

/** esbuild's, not Node's: the one way to evaluate a bundled module both lazily and at once. */
declare const require: (
  path: "../harnesses/dsh/runtime/config.ts",
) => typeof import("../harnesses/dsh/runtime/config.ts");

export function createEntry(plugin: Plugin, built: Omit<Bundle, "path">, meta: { url: string; main?: boolean }): Entry {
  const path = (): string => fileURLToPath(meta.url);
  if (meta.main ?? isProgram(path)) {
    void import("./main.ts").then(({ main }) => main(plugin, { ...built, path: path() }));
  }
  let made: Schemas | undefined;
  const schemas = (): Schemas => made ??= require("../harnesses/dsh/runtime/config.ts").schemasOf(plugin.fields);
  const entry: Entry = async (host, config) => {
    // DSH's context throws on reading an unknown property, and takes a returned object for an error.
    if (!("fiber" in host)) return (await import("../harnesses/ipollowork/service.ts")).createService(plugin, host);
    await (await import("../harnesses/dsh/runtime/mount.ts")).apply(plugin, built.schemas, {
      ctx: host,
      config: config ?? {},
      schemas: schemas(),
    });
  };
  return Object.defineProperties(entry, {
    name: { value: packageName(plugin) },
    // A missing service at this level would stop DSH from starting, so the rest are asked for later.
    inject: { value: ["tools"] },
    Config: { get: () => schemas().row },
  });
}

/** Node 20 has no `import.meta.main`. Real paths also cover npm's bin links. */
function isProgram(path: () => string): boolean {
  try {
    return realpathSync(process.argv[1] ?? "") === realpathSync(path());
  } catch {
    return false;
  }
}
