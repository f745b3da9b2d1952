// Installing into Codex, from a marketplace that holds just this plugin, and finding what is installed there.

import { join } from "node:path";
import * as v from "valibot";
import { packageName } from "../../core/define.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Plugin } from "../../core/types.ts";
import { hooksFile, marketplaceOf, serverOf } from "../../release/folder.ts";
import type { Bundle } from "../../core/bundle.ts";
import { askCodex } from "./app-server.ts";
import { HOW_TO_TRUST } from "./hooks.ts";
import { commandLine } from "../../cli/host.ts";
import { homeFolder } from "../../cli/settings-file.ts";
import { type Copy, judgeCopies, namesIn, type Remark, textAt } from "../../core/copies.ts";
import type { Target } from "../../core/installer.ts";

const Entries = v.nullish(
  v.record(v.string(), v.object({ enabled: v.nullish(v.boolean(), true), args: v.nullish(v.array(v.string()), []) })),
  {},
);
const Configuration = v.object({ config: v.object({ plugins: Entries, mcp_servers: Entries }) });
const Hook = v.object({ server: v.nullish(v.string(), ""), enabled: v.boolean(), trustStatus: v.string() });
const HookListing = v.object({ data: v.array(v.object({ hooks: v.array(Hook) })) });

function codexPath(...parts: string[]): string {
  return join(homeFolder("CODEX_HOME", ".codex"), ...parts);
}

export function codexTarget(plugin: Plugin, bundle: Bundle): Target {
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
  const hooks = plugin.finalAnswer ? `\n\nand these hooks to ${codexPath("hooks.json")}:\n\n${hooksFile(name)}` : "";
  return {
    title: "Codex",
    // Codex starts the plugin with `node`, even if Deno is running this.
    needs: ["codex", "node"],
    folder,
    layout: (files) => ({
      ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`dist/${plugin.id}/${path}`, text])),
      ...marketplaceOf(name, [plugin]),
    }),
    steps: [step(["plugin", "marketplace"], folder, name), step(["plugin"], `${name}@${name}`)],
    isRegistered: () => textAt(config).includes(`marketplaces.${name}]`),
    byHand: {
      add: `keep this file where it is and add these lines to ${config}:\n\n[mcp_servers.${name}]${table}${hooks}`,
      remove: `take the tables that name ${name} out of ${config}, then delete ${folder}`,
    },
    nextSteps: () => [
      ...(plugin.finalAnswer ? [`${HOW_TO_TRUST} Each upgrade voids that trust.`] : []),
      `See the settings: ${commandLine(bundle)} config`,
      "Restart Codex.",
    ],
  };
}

export async function examineCodex(plugin: Plugin, bundle: Bundle): Promise<Remark[]> {
  const [name, file] = [packageName(plugin), `${plugin.id}.mjs`];
  // Starting Codex writes to its home, which is not for us to do where the plugin was never added.
  if (![name, file].some((word) => textAt(codexPath("config.toml")).includes(word))) return [];
  try {
    const { config } = v.parse(Configuration, await ask("config/read"));
    const plugins = Object.entries(config.plugins).filter(([id]) => id.startsWith(`${name}@`));
    const servers = Object.entries(config.mcp_servers)
      .filter(([id, { args }]) => id === name || args.some((arg) => arg.endsWith(file)));
    const copies: Copy[] = [
      ...plugins.map(([via]) => ({
        via,
        version: namesIn(codexPath("plugins", "cache", via.slice(name.length + 1), name)).at(-1) ?? null,
      })),
      ...servers.map(([id]) => ({ via: `the MCP server ${id}` })),
    ];
    const remarks = judgeCopies("Codex", copies, bundle, "codex");
    for (const [id, { enabled }] of [...plugins, ...servers]) {
      if (!enabled) remarks.push({ ok: false, text: `${id} is off. Set enabled = true in Codex's config.toml.` });
    }
    if (plugin.finalAnswer && copies.length > 0) remarks.push(await judgeHooks([name, ...servers.map(([id]) => id)]));
    return remarks;
  } catch (error) {
    return [{ ok: false, text: `Codex could not be asked (${messageOf(error)}). Check that \`codex\` starts.` }];
  }
}

async function judgeHooks(servers: string[]): Promise<Remark> {
  const { data } = v.parse(HookListing, await ask("hooks/list"));
  const hooks = data.flatMap(({ hooks }) => hooks).filter(({ server }) => servers.includes(server));
  if (hooks.length === 0) {
    return { ok: false, text: "Codex has no hooks for it, so answers are not enforced. `install codex` brings them." };
  }
  return hooks.every(({ enabled, trustStatus }) => enabled && ["trusted", "managed"].includes(trustStatus))
    ? { ok: true, text: "Codex trusts its hooks." }
    : { ok: false, text: `Codex does not run its hooks; each upgrade voids their trust. ${HOW_TO_TRUST}` };
}

function ask(method: string): Promise<unknown> {
  return askCodex(method, {}, new AbortController().signal);
}
