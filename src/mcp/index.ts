// Serves a plugin's tools over MCP, with what a harness's dialect adds when it is the client.

import { McpServer } from "tmcp";
import type { Bundle } from "../core/bundle.ts";
import { type Dialect, type Harness, HOOK_TOOL, type McpRequest } from "../core/harness.ts";
import type { Call, Host } from "../core/host.ts";
import { invoke } from "../core/invoke.ts";
import { guidanceOf, packageName, type Plugin } from "../core/plugin.ts";
import type { Tool } from "../core/tool.ts";
import { errorText, PluginError } from "../lib/errors.ts";
import type { JsonObject } from "../lib/json.ts";
import { connect, type Passthrough, type RequestContext, type Server } from "./connection.ts";
import { log, logNotice } from "./log.ts";
import { createUser } from "./user.ts";

type ToolResponse = { content: { type: "text"; text: string }[]; isError?: boolean };
/** A harness's dialect, and the host as that harness sees it. */
type Speaker = NonNullable<Harness["dialect"]> & { host: Host };

export interface Serving {
  plugin: Plugin;
  bundle: Bundle;
  host: Host;
  /** For a client that names none. */
  workspace: string | undefined;
  dialects: Speaker[];
  servesHooks: boolean;
}

export async function serve({ plugin, bundle, host, workspace, dialects, servesHooks }: Serving): Promise<void> {
  // What is said at the start precedes any request, so only the folder can tell which harness listens.
  const starter = (workspace ? undefined : dialects.find(({ pluginFolderMark }) => pluginFolderMark))?.host ?? host;
  const guidance = new Map<Host, string | undefined>();
  for (const one of [host, ...dialects.map(({ host }) => host)]) guidance.set(one, await guidanceOf(plugin, one));
  const server: Server = new McpServer<Passthrough, RequestContext>(
    { name: packageName(plugin), version: bundle.version },
    {
      adapter: { toJsonSchema: (schema) => Promise.resolve(schema.jsonSchema) },
      capabilities: {
        tools: {},
        logging: {},
        experimental: Object.assign({}, ...dialects.map(({ capabilities }) => capabilities)),
      },
      // Read at `initialize`, since a client that names itself there may have settings and a login of its own.
      get instructions(): string | undefined {
        return guidance.get(speakerOf(server.ctx.custom!)?.host ?? starter);
      },
    },
  );
  const conversation = { id: `server ${Date.now()} ${Math.random()}`, named: false };
  let hasHeardHooks = false;
  const loaded = new Map<Speaker, Promise<Dialect>>();

  const speakerOf = (request: McpRequest): Speaker | undefined => dialects.find(({ matches }) => matches(request));

  function dialectOf(request: McpRequest): Promise<Dialect> | undefined {
    const speaker = speakerOf(request);
    if (speaker && !loaded.has(speaker)) {
      loaded.set(
        speaker,
        speaker.load().then((create) => create(plugin, speaker.host)),
      );
    }
    return speaker && loaded.get(speaker);
  }

  function baseCall(request: RequestContext): Omit<Call, "conversation"> {
    return {
      ...speakerOf(request)?.host ?? host,
      signal: request.signal,
      workspace,
      log,
      user: createUser(server, request, speakerOf(request)?.promptRoom),
    };
  }

  async function callTool(tool: Tool, args: unknown, request: RequestContext): Promise<string> {
    const base = baseCall(request);
    return (await invoke(tool, args, (await dialectOf(request))?.call(base, request) ?? { ...base, conversation }))
      .text;
  }

  async function callHook(input: unknown, request: RequestContext): Promise<string> {
    hasHeardHooks = true;
    const reply = await (await dialectOf(request))?.hook?.(input, baseCall(request), request);
    if (reply) return JSON.stringify(reply);
    throw new PluginError(
      "unknown_client",
      "The hooks of this client are not known. Start the server without --hooks.",
    );
  }

  for (const tool of plugin.tools) {
    const { name, title, usesNetwork } = tool;
    const description = tool.describe?.(starter, workspace) ?? tool.description;
    // Read-only, so that the client adds no prompt of its own.
    const annotations = { readOnlyHint: true, openWorldHint: usesNetwork };
    server.tool(
      { name, title, description, annotations, schema: passthrough(bundle.schemas[name]!) },
      (args: unknown) => respond(callTool(tool, args, server.ctx.custom!)),
    );
  }
  if (servesHooks) {
    server.tool(
      // An empty visibility hides it from the model, and makes the client refuse the model's calls.
      {
        name: HOOK_TOOL,
        description: "For the harness's hooks",
        _meta: { ui: { visibility: [] } },
        schema: passthrough({ type: "object" }),
      },
      (input: unknown) => respond(callHook(input, server.ctx.custom!)),
    );
  }
  try {
    plugin.onStartup?.(starter, workspace);
  } catch (error) {
    console.error(errorText(error));
  }
  await connect(
    server,
    (request) => speakerOf(request)?.callLimitMs,
    () => logNotice(() => plugin.turns?.startNotice?.(starter, workspace)),
  );
  if (servesHooks && !hasHeardHooks) logNotice(() => plugin.turns?.unheardNotice?.(starter, workspace));
}

function passthrough(jsonSchema: JsonObject): Passthrough {
  return {
    "~standard": { version: 1, vendor: "tripod", validate: (value) => ({ value: value as JsonObject }) },
    jsonSchema,
  };
}

function respond(work: Promise<string>): Promise<ToolResponse> {
  return work.then(
    (text) => ({ content: [{ type: "text", text }] }),
    (error) => ({ content: [{ type: "text", text: errorText(error) }], isError: true }),
  );
}
