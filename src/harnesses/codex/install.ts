// Installing into Codex, from a marketplace that holds just this plugin.

import { resolve } from "node:path";
import type { Bundle } from "../../core/bundle.ts";
import type { Target } from "../../core/installer.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { under } from "../../lib/generated.ts";
import { textAt } from "../../lib/homes.ts";
import { commandLine } from "../../lib/shell.ts";
import { hooksFile, marketplaceOf, serverOf, startingInWorkspace } from "./manifest.ts";
import { codexPath, HOW_TO_TRUST } from "./names.ts";

export function targets(plugin: Plugin, bundle: Bundle): Target[] {
  const name = packageName(plugin);
  const [folder, config] = [codexPath("tripod", plugin.id), codexPath("config.toml")];
  const step = (command: string[], added: string, removed = added): Target["steps"][number] => ({
    add: ["codex", ...command, "add", added],
    remove: ["codex", ...command, "remove", removed],
  });
  // These JSON values are TOML too.
  const table = Object.entries(serverOf(plugin, bundle.path)).map(([key, value]) =>
    `\n${key} = ${JSON.stringify(value)}`
  ).join("");
  const hooks = plugin.turns ? `\n\nand these hooks to ${codexPath("hooks.json")}:\n\n${hooksFile(plugin)}` : "";
  const whenNeeded = plugin.turns?.enabledBy ? `Only if you switch on ${plugin.turns.enabledBy}: ` : "";
  const copy = resolve(folder, "dist", plugin.id, `${plugin.id}.mjs`);
  return [{
    title: "Codex",
    // Codex starts the plugin with `node`, even if Deno is running this.
    needs: ["codex", "node"],
    folder,
    layout: (files) => ({
      ...under(`dist/${plugin.id}`, { ...files, ...plugin.onStartup && startingInWorkspace(plugin, copy) }),
      ...marketplaceOf(name, [plugin]),
    }),
    steps: [step(["plugin", "marketplace"], folder, name), step(["plugin"], `${name}@${name}`)],
    isRegistered: () => textAt(config).includes(`marketplaces.${name}]`),
    byHand: {
      add: `keep this file where it is and add these lines to ${config}:\n\n[mcp_servers.${name}]${table}${hooks}`,
      remove: `take the tables that name ${name} out of ${config}, then delete ${folder}`,
    },
    nextSteps: () => [
      ...(plugin.turns ? [`${whenNeeded}${HOW_TO_TRUST} Each upgrade voids that trust.`] : []),
      `See the settings: ${commandLine(bundle)} config`,
      "Restart Codex.",
    ],
  }];
}
