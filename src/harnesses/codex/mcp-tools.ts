// The tools of Codex's MCP servers. To list them, Codex starts the user's and the plugins' servers once more.

import * as v from "valibot";
import type { CatalogEntry } from "../../core/host.ts";
import { isTimeout, withDeadline } from "../../lib/abort.ts";
import { AppServer } from "./app-server.ts";

/** Leaves most of a call's 20 s for Jev. */
const DEADLINE_MS = 8000;

const Configuration = v.object({
  config: v.object({
    mcp_servers: v.nullish(v.record(v.string(), v.object({ enabled: v.nullish(v.boolean(), true) })), {}),
  }),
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
 * Codex keeps from us, and a project's own, which is never started since nothing in a workspace may run a program.
 */
export async function mcpTools(workspace: string, cancelled: AbortSignal, command?: string): Promise<CatalogEntry[]> {
  let configured: Record<string, { enabled: boolean }> | undefined;
  const servers: Server[] = [];
  await withDeadline(cancelled, DEADLINE_MS, async (signal) => {
    const codex = new AppServer(signal, command);
    await codex.greet();
    configured = v.parse(Configuration, await codex.request("config/read", { cwd: workspace })).config.mcp_servers;
    let cursor: string | null | undefined;
    do {
      const page = v.parse(Page, await codex.request("mcpServerStatus/list", { detail: "toolsAndAuthOnly", cursor }));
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

/** As the model knows it. */
function nameOf(...parts: string[]): string {
  return ["mcp", ...parts].join("__").replace(/\W/g, "_");
}
