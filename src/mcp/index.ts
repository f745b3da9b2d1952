// Serves a plugin's tools over MCP, with what Codex adds when it is the client.

import { McpServer } from "tmcp";
import { guidanceOf, packageName } from "../core/define.ts";
import { errorText } from "../lib/errors.ts";
import { invoke } from "../core/invoke.ts";
import type { Call, Host, Plugin } from "../core/types.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Bundle } from "../core/bundle.ts";
import { leavePluginFolder, workingDirectory } from "../cli/workspace.ts";
import { codexCall, SANDBOX_STATE } from "../harnesses/codex/call.ts";
import { HOOK_TOOL, Hooks } from "../harnesses/codex/hooks.ts";
import { connect, type Passthrough, type RequestContext, type Server } from "./connection.ts";
import { createPerson } from "./user.ts";

type ToolResponse = { content: { type: "text"; text: string }[]; isError?: boolean };

export async function serve(plugin: Plugin, bundle: Bundle, host: Host, servesHooks: boolean): Promise<void> {
  const workspace = workingDirectory(bundle);
  if (!workspace) leavePluginFolder();
  const server: Server = new McpServer<Passthrough, RequestContext>(
    { name: packageName(plugin), version: bundle.version },
    {
      adapter: { toJsonSchema: (schema) => Promise.resolve(schema.jsonSchema) },
      capabilities: { tools: {}, experimental: { [SANDBOX_STATE]: {} } },
      instructions: guidanceOf(plugin, host),
    },
  );
  const hooks = plugin.finalAnswer && new Hooks(plugin, plugin.finalAnswer, host);
  const conversation = { id: `server ${Date.now()} ${Math.random()}`, named: false };

  function createCall(context: RequestContext): Call {
    const call = { ...host, signal: context.signal, person: createPerson(server, context) };
    return codexCall(call, context.meta, hooks) ?? { ...call, conversation, workspace };
  }

  for (const tool of plugin.tools) {
    const { name, title, description, usesNetwork } = tool;
    // Read-only, so that Codex adds no prompt of its own.
    const annotations = { readOnlyHint: true, openWorldHint: usesNetwork };
    server.tool(
      { name, title, description, annotations, schema: passthrough(bundle.schemas[name]!.full) },
      (args: unknown) => respond(async () => (await invoke(tool, args, createCall(server.ctx.custom!))).text),
    );
  }
  if (hooks && servesHooks) {
    server.tool(
      // An empty visibility hides it from the model, and makes Codex refuse the model's calls.
      {
        name: HOOK_TOOL,
        description: "Codex hook",
        _meta: { ui: { visibility: [] } },
        schema: passthrough({ type: "object" }),
      },
      (input: unknown) => respond(() => JSON.stringify(hooks.run(input, server.ctx.custom!.meta))),
    );
  }
  try {
    plugin.finalAnswer?.prepare(host, workspace);
  } catch (error) {
    console.error(errorText(error));
  }
  await connect(server);
}

function passthrough(jsonSchema: JsonObject): Passthrough {
  return {
    "~standard": { version: 1, vendor: "tripod", validate: (value) => ({ value: value as JsonObject }) },
    jsonSchema,
  };
}

async function respond(work: () => string | Promise<string>): Promise<ToolResponse> {
  try {
    return { content: [{ type: "text", text: await work() }] };
  } catch (error) {
    return { content: [{ type: "text", text: errorText(error) }], isError: true };
  }
}
