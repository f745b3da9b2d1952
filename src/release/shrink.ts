// Keeps a built file small, by leaving out the parts of each harness that its plugin cannot reach.

import { join } from "node:path";
import type * as esbuild from "esbuild";
import { takesLogins } from "../core/login.ts";
import type { Plugin } from "../core/plugin.ts";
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
