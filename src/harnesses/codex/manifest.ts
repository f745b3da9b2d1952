// The files that make a folder a Codex plugin, or a marketplace of such.

import type { Bundle } from "../../core/bundle.ts";
import { hookCalling, turnEventsOf } from "../../core/hooks.ts";
import { takesLogins } from "../../core/login.ts";
import { MAX_CALL_MS } from "../../core/models.ts";
import { aboutOf, environmentOf, packageName, type Plugin, skillFiles } from "../../core/plugin.ts";
import { type Files, json } from "../../lib/generated.ts";
import type { JsonObject } from "../../lib/json.ts";
import { MANIFEST_FOLDER } from "./names.ts";

/** In tokens: the most that Codex allows. By default it would cut a schema off at 2,500. */
const HOOK_CONTEXT_LIMIT = 10_000;

/** The fields of Codex's hook input that each event passes on. */
const HOOK_FIELDS = {
  UserPromptSubmit: ["hook_event_name", "session_id", "cwd", "transcript_path", "prompt"],
  Stop: ["hook_event_name", "session_id", "cwd", "last_assistant_message"],
};

export function files(plugin: Plugin, { version }: Omit<Bundle, "path">): Files {
  return {
    [`${MANIFEST_FOLDER}/plugin.json`]: json(aboutOf(plugin, version)),
    ".mcp.json": serversFile(plugin, { ...serverOf(plugin, `./${plugin.id}.mjs`), cwd: "." }),
    ...skillFiles(plugin),
    ...(plugin.turns && { "hooks/hooks.json": hooksFile(plugin) }),
  };
}

/**
 * For a copy whose place is known. With no `cwd`, Codex starts the server in the workspace, which it otherwise names
 * only in a call or a trusted hook.
 */
export function startingInWorkspace(plugin: Plugin, file: string): Files {
  return { ".mcp.json": serversFile(plugin, serverOf(plugin, file)) };
}

function serversFile(plugin: Plugin, server: JsonObject): string {
  return json({ mcpServers: { [packageName(plugin)]: server } });
}

/** How Codex runs `file` as an MCP server. */
export function serverOf(plugin: Plugin, file: string): JsonObject {
  const logins = takesLogins(plugin) ? Object.values(plugin.logins ?? {}) : [];
  return {
    command: "node",
    args: [file, "mcp", ...(plugin.turns ? ["--hooks"] : [])],
    // Codex drops every variable that is not named.
    env_vars: [
      ...environmentOf(plugin),
      ...logins.flatMap(({ variables = [] }) => variables),
      "TRIPOD_HOME",
      "CODEX_HOME",
    ],
    omit_tools_from: ["deferred"],
    tool_timeout_sec: MAX_CALL_MS / 1000,
  };
}

/** The file that makes a folder with these plugins under `dist/` a Codex marketplace. */
export function marketplaceOf(name: string, plugins: Plugin[]): Files {
  const entries = plugins.map((plugin) => ({
    name: packageName(plugin),
    source: { source: "local", path: `./dist/${plugin.id}` },
  }));
  return { ".agents/plugins/marketplace.json": json({ name, plugins: entries }) };
}

/** Codex's hooks, calling the plugin's MCP server. */
export function hooksFile(plugin: Plugin): string {
  const server = packageName(plugin);
  // In seconds. Without it, a hook waits as long as a server may take to start.
  const timeout = plugin.turns?.maxWaitMs && Math.ceil(plugin.turns.maxWaitMs / 1000);
  const hooks = Object.fromEntries(
    turnEventsOf(plugin).map((event) => {
      const limit = event === "UserPromptSubmit" && { additionalContextLimit: HOOK_CONTEXT_LIMIT };
      return [event, [{ hooks: [{ ...hookCalling(server, HOOK_FIELDS[event]), timeout, ...limit }] }]];
    }),
  );
  return json({ hooks });
}
