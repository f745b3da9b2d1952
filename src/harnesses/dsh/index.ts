// DeepSeek Harness, which loads the file as one of its own plugins.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Harness } from "../../core/harness.ts";
import type { Plugin } from "../../core/plugin.ts";
import { dataPathOf, dshHome } from "./names.ts";

/** The build's, not Node's: the one way to evaluate a bundled module both lazily and at once. */
declare const require: (path: "./runtime/config.ts") => typeof import("./runtime/config.ts");

export const dsh: Harness = {
  id: "dsh",
  title: "DSH",
  embed: {
    // Its context throws on reading an unknown property.
    matches: (argument) => "fiber" in argument,
    properties: (plugin: Plugin) => ({
      // A missing service at this level would stop DSH from starting, so the rest are asked for later.
      inject: { value: ["tools"] },
      Config: { get: () => require("./runtime/config.ts").schemasOf(plugin.fields).row },
    }),
    load: async () => (await import("./runtime/mount.ts")).apply,
  },
  headless: async (plugin, bundle) => (await import("./headless.ts")).createHeadless(plugin, bundle),
  installer: { options: { profile: "P" }, load: () => import("./setup/index.ts") },
  ownSettings: "the plugin's card, or the profile's cordis.patch.yml",
  isPresent: () => existsSync(dshHome()),
  dataDirs: (plugin) => [join(dshHome(), ...dataPathOf(plugin))],
  commands: (plugin) =>
    plugin.turns?.answer
      ? [{
        name: "repair",
        operands: [],
        summary: "Mend the conversations that DSH 0.2 cannot open because of release 0.1.0, keeping a copy.",
        run: async () => ({ text: (await import("./setup/repair.ts")).repairLogs(plugin, dshHome()) }),
      }]
      : [],
  build: () => import("./build.ts"),
};
