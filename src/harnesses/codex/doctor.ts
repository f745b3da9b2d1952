// What `doctor` says of Codex: its copies of the plugin, and whether it runs their hooks.

import * as v from "valibot";
import type { Bundle } from "../../core/bundle.ts";
import type { Finding } from "../../core/command.ts";
import { type Copy, judgeCopies } from "../../core/copies.ts";
import type { Host } from "../../core/host.ts";
import { takesLogins } from "../../core/login.ts";
import { MAX_CALL_MS } from "../../core/models.ts";
import { packageName, type Plugin, usesTurns } from "../../core/plugin.ts";
import { messageOf } from "../../lib/errors.ts";
import { namesIn, textAt } from "../../lib/homes.ts";
import { askCodex } from "./app-server.ts";
import { codexPath, HOW_TO_TRUST } from "./names.ts";

const Entry = v.object({
  enabled: v.nullish(v.boolean(), true),
  args: v.nullish(v.array(v.string()), []),
  tool_timeout_sec: v.nullish(v.number()),
});
const Entries = v.nullish(v.record(v.string(), Entry), {});
const Configuration = v.object({ config: v.object({ plugins: Entries, mcp_servers: Entries }) });
const Hook = v.object({ server: v.nullish(v.string(), ""), enabled: v.boolean(), trustStatus: v.string() });
const HookListing = v.object({ data: v.array(v.object({ hooks: v.array(Hook) })) });

export async function examine(plugin: Plugin, bundle: Bundle, host: Host): Promise<Finding[]> {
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
    const findings = judgeCopies("Codex", copies, bundle, "codex");
    for (const [id, { enabled }] of [...plugins, ...servers]) {
      if (!enabled) findings.push({ ok: false, text: `${id} is off. Set enabled = true in Codex's config.toml.` });
    }
    for (const [id, { tool_timeout_sec: limit }] of takesLogins(plugin) ? servers : []) {
      const step = `Add tool_timeout_sec = ${MAX_CALL_MS / 1000} to its table in config.toml.`;
      if (!limit) findings.push({ text: `Codex stops a call to ${id} after five minutes. ${step}` });
    }
    if (plugin.turns && copies.length > 0) {
      const hooks = await judgeHooks([name, ...servers.map(([id]) => id)]);
      const idle = `While ${plugin.turns.enabledBy} is off its hook only delays a first turn. Switch it off in /hooks.`;
      if (usesTurns(plugin, host)) findings.push(hooks);
      else if (hooks.ok && plugin.turns.enabledBy) findings.push({ text: idle });
    }
    return findings;
  } catch (error) {
    return [{ ok: false, text: `Codex could not be asked (${messageOf(error)}). Check that \`codex\` starts.` }];
  }
}

async function judgeHooks(servers: string[]): Promise<Finding> {
  const { data } = v.parse(HookListing, await ask("hooks/list"));
  const hooks = data.flatMap(({ hooks }) => hooks).filter(({ server }) => servers.includes(server));
  if (hooks.length === 0) {
    return { ok: false, text: "Codex has no hooks for it, so it is not told of turns. `install codex` brings them." };
  }
  return hooks.every(({ enabled, trustStatus }) => enabled && ["trusted", "managed"].includes(trustStatus))
    ? { ok: true, text: "Codex trusts its hooks." }
    : { ok: false, text: `Codex does not run its hooks; each upgrade voids their trust. ${HOW_TO_TRUST}` };
}

function ask(method: string): Promise<unknown> {
  return askCodex(method, {}, new AbortController().signal);
}
