// The tools of Codex's MCP servers. To list them, Codex starts them once more.

import { join } from "node:path";
import * as v from "valibot";
import type { CatalogEntry } from "../../core/host.ts";
import { isTimeout, withDeadline } from "../../lib/abort.ts";
import { statIfAny } from "../../lib/optional-files.ts";
import { AppServer } from "./app-server.ts";

/** Leaves most of a call's 20 s for Jev. */
const DEADLINE_MS = 8000;

const Configuration = v.object({
  config: v.object({
    mcp_servers: v.nullish(v.record(v.string(), v.object({ enabled: v.nullish(v.boolean(), true) })), {}),
  }),
  origins: v.nullish(v.record(v.string(), v.object({ name: v.object({ dotCodexFolder: v.nullish(v.string()) }) })), {}),
});
const Tool = v.object({
  name: v.string(),
  description: v.nullish(v.string(), ""),
  _meta: v.fallback(v.optional(v.object({ ui: v.object({ visibility: v.array(v.string()) }) })), undefined),
});
const Server = v.object({ name: v.string(), tools: v.record(v.string(), Tool), toolsError: v.nullish(v.string()) });
const Page = v.object({ data: v.array(Server), nextCursor: v.nullish(v.string()) });

type Server = v.InferOutput<typeof Server>;

/**
 * A server whose tools cannot be listed stands for them by its name: one that is slow, one that needs a variable which
 * Codex keeps from us, and one that a project has named since the conversation began.
 */
export async function mcpTools(workspace: string, cancelled: AbortSignal, command?: string): Promise<CatalogEntry[]> {
  let configured: Record<string, { enabled: boolean }> | undefined;
  const servers: Server[] = [];
  await withDeadline(cancelled, DEADLINE_MS, async (signal) => {
    const codex = new AppServer(signal, command);
    await codex.greet();
    const { config, origins } = v.parse(Configuration, await codex.request("config/read", { cwd: workspace }));
    configured = config.mcp_servers;
    // It fails with any server that is `required` and cannot start here, which must not cost the others' tools.
    const threadId = runsProjectServers(origins) ? await startIdleThread(codex, workspace).catch(() => {}) : undefined;
    let cursor: string | null | undefined;
    do {
      const params = { detail: "toolsAndAuthOnly", threadId, cursor };
      const page = v.parse(Page, await codex.request("mcpServerStatus/list", params));
      servers.push(...page.data);
      cursor = page.nextCursor;
    } while (cursor);
    void codex.close();
  }).catch((error) => {
    if (!configured || !isTimeout(error.cause ?? error)) throw error;
  });

  const listed = servers.filter(({ toolsError }) => !toolsError);
  const names = new Set([...Object.keys(configured ?? {}), ...servers.map(({ name }) => name)]);
  return [...names].filter((name) => configured?.[name]?.enabled !== false).flatMap((name): CatalogEntry[] => {
    const tools = listed.find((server) => server.name === name)?.tools;
    if (!tools) return [{ kind: "tool", name: nameOf(name), description: `The tools of the MCP server ${name}.` }];
    return Object.values(tools).filter(({ _meta }) => _meta?.ui.visibility.includes("model") ?? true)
      .map((tool) => ({ kind: "tool", name: nameOf(name, tool.name), description: tool.description }));
  });
}

/**
 * Codex reads a project's configuration only if the user trusts the project. One that is newer than this process is
 * not what the conversation runs, and may be the model's work.
 */
function runsProjectServers(origins: v.InferOutput<typeof Configuration>["origins"]): boolean {
  const folders = Object.entries(origins)
    .flatMap(([key, { name }]) => /^(mcp_servers|plugins)\./.test(key) && name.dotCodexFolder || []);
  const isOlder = (folder: string): boolean =>
    (statIfAny(join(folder, "config.toml"))?.ctimeMs ?? Infinity) < performance.timeOrigin;
  return folders.length > 0 && folders.every(isOlder);
}

/** Only a thread has a project's servers. This one is not saved, runs no hook or shell, and has no login. */
function startIdleThread(codex: AppServer, cwd: string): Promise<string> {
  return codex.startThread({
    cwd,
    modelProvider: "tripod",
    config: {
      "model_providers.tripod": { name: "None" },
      "features.hooks": false,
      "features.memories": false,
      "features.shell_snapshot": false,
    },
  });
}

/** As the model knows it. */
function nameOf(...parts: string[]): string {
  return ["mcp", ...parts].join("__").replace(/\W/g, "_");
}
