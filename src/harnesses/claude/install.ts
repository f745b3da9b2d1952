// Installing into Claude Code, from a marketplace that holds just this plugin, and what `doctor` finds there.

import { existsSync } from "node:fs";
import type { Bundle } from "../../core/bundle.ts";
import type { Finding } from "../../core/command.ts";
import { type Copy, judgeCopies } from "../../core/copies.ts";
import type { Host } from "../../core/host.ts";
import type { Target } from "../../core/installer.ts";
import { packageName, type Plugin, usesTurns } from "../../core/plugin.ts";
import { under } from "../../lib/generated.ts";
import { homeFolder, textAt } from "../../lib/homes.ts";
import { objectAt } from "../../lib/json-at.ts";
import { tryParse } from "../../lib/json.ts";
import { commandLine } from "../../lib/shell.ts";
import { marketplaceOf } from "./manifest.ts";
import { claudePath } from "./names.ts";

const SETTINGS = "settings.json";

export function targets(plugin: Plugin, bundle: Bundle): Target[] {
  const name = packageName(plugin);
  const [id, folder] = [`${name}@${name}`, claudePath("tripod", plugin.id)];
  const command = (...words: string[]): string[] => ["claude", "plugin", ...words];
  const installed = copiesOf(name).map(({ via }) => via);
  const removeMarketplace = command("marketplace", "remove", name);
  return [{
    title: "Claude Code",
    // It starts the plugin with `node`, even if Deno is running this.
    needs: ["claude", "node"],
    folder,
    link: claudePath("plugins", "cache", name),
    layout: (files) => ({ ...under(`dist/${plugin.id}`, files), ...marketplaceOf(name, [plugin]) }),
    steps: [
      { add: command("marketplace", "add", folder), remove: removeMarketplace },
      // `install` would switch a disabled plugin on. The plugin goes with its marketplace.
      { add: command(installed.includes(id) ? "update" : "install", id) },
    ],
    isRegistered: () => name in read("plugins/known_marketplaces.json"),
    otherRoute: () => installed.find((via) => via !== id),
    howToEnable: () => howToEnable(id),
    byHand: {
      add: `have Claude Code run \`${commandLine(bundle)} mcp\` as an MCP server, which brings the tools alone`,
      remove: `remove the marketplace ${name} in Claude Code's /plugin, then delete ${folder}`,
    },
    nextSteps: () => [`See the settings: ${commandLine(bundle)} config`, "Restart Claude Code."],
  }];
}

/** Reads its files, since starting it writes to its home. */
export function examine(plugin: Plugin, bundle: Bundle, host: Host): Promise<Finding[]> {
  const plugins = copiesOf(packageName(plugin));
  const servers = objectAt(tryParse(textAt(homeFolder("CLAUDE_CONFIG_DIR", ""), ".claude.json")), "mcpServers");
  const plain = Object.keys(servers).filter((id) => JSON.stringify(servers[id]).includes(`${plugin.id}.mjs"`));
  const copies = [...plugins, ...plain.map((id) => ({ via: `the MCP server ${id}` }))];
  const hasNoHooks = plugins.length === 0 || read(SETTINGS).disableAllHooks;
  const faults = [
    ...plugins.map(({ via }) => howToEnable(via) && `${via} is off. ${howToEnable(via)}`),
    usesTurns(plugin, host) && copies.length > 0 && hasNoHooks &&
    "Claude Code does not tell it of turns. That takes `install claude`, and no disableAllHooks in its settings.",
  ];
  return Promise.resolve([
    ...judgeCopies("Claude Code", copies, bundle, "claude"),
    ...faults.flatMap((text) => text ? { ok: false, text } : []),
  ]);
}

/** Those of the user, not of one project. */
function copiesOf(name: string): Copy[] {
  return Object.entries(read("plugins/installed_plugins.json", "plugins")).flatMap(([via, installs]) => {
    if (!via.startsWith(`${name}@`)) return [];
    const { version, installPath } = objectAt([installs].flat().find((one) => objectAt(one).scope === "user"));
    // A marketplace that is a folder is loaded in place.
    const { path = installPath } = read("plugins/known_marketplaces.json", via.slice(name.length + 1), "source");
    return installPath ? { via, version: existsSync(`${path}`) ? `${version}` : null } : [];
  });
}

function howToEnable(id: string): string | undefined {
  return read(SETTINGS, "enabledPlugins")[id] ? undefined : `To switch it on, run: claude plugin enable ${id}`;
}

function read(file: string, ...keys: string[]): ReturnType<typeof objectAt> {
  return objectAt(tryParse(textAt(claudePath(file))), ...keys);
}
