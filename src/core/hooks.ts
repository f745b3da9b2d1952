// Turn hooks through the prompt and stop hooks that several harnesses share. They call the running MCP server, so a
// turn's state stays in memory.

import * as v from "valibot";
import { errorTextForUser } from "../lib/errors.ts";
import type { JsonObject } from "../lib/json.ts";
import { systemLanguage } from "../lib/system-language.ts";
import { HOOK_TOOL } from "./harness.ts";
import type { Call } from "./host.ts";
import { packageName, type Plugin } from "./plugin.ts";
import { replyIn } from "./turns.ts";

export const HookText = v.nullish(v.string(), "");
export const HookInput = v.object({
  hook_event_name: v.string(),
  session_id: v.string(),
  cwd: v.string(),
  transcript_path: HookText,
  prompt: HookText,
  last_assistant_message: HookText,
});

/** The events of which the plugin must be told. */
export function turnEventsOf({ turns }: Plugin): ("UserPromptSubmit" | "Stop")[] {
  return turns ? turns.end ? ["UserPromptSubmit", "Stop"] : ["UserPromptSubmit"] : [];
}

/** A manifest's hook that passes these fields of its input to the plugin's server. */
export function hookCalling(server: string, fields: string[]): JsonObject {
  const input = Object.fromEntries(fields.map((field) => [field, `\${${field}}`]));
  return { type: "mcp_tool", server, tool: HOOK_TOOL, input };
}

/** The reply to an event. `prepare` runs first, and fails as a hook does. */
export async function runHook(
  plugin: Plugin,
  input: v.InferOutput<typeof HookInput>,
  call: Call,
  prepare: () => unknown,
): Promise<JsonObject> {
  const isPrompt = input.hook_event_name === "UserPromptSubmit";
  try {
    await prepare();
    if (isPrompt) return await onPrompt(plugin, input.prompt, call);
    return input.hook_event_name === "Stop" ? await onStop(plugin, input.last_assistant_message, call) : {};
  } catch (error) {
    // Blocking a stop would make the model go on; blocking a prompt shows the reason and asks no model.
    const reason = errorTextForUser(error, systemLanguage());
    const shown = tell(call, reason);
    return isPrompt ? { decision: "block", reason } : shown;
  }
}

async function onPrompt(plugin: Plugin, prompt: string, call: Call): Promise<JsonObject> {
  const { command, start } = plugin.turns ?? {};
  const typed = new RegExp(`^\\s*[$/](${packageName(plugin)}:)?${command?.name}(?![\\w-])`);
  if (command && typed.test(prompt)) {
    return { decision: "block", reason: replyIn(systemLanguage(), await command.run(prompt.replace(typed, ""), call)) };
  }
  const { instruction: additionalContext, notice } = await start?.(prompt, call) ?? {};
  return {
    ...(additionalContext && { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext } }),
    ...(notice && tell(call, notice[systemLanguage()])),
  };
}

async function onStop(plugin: Plugin, message: string, call: Call): Promise<JsonObject> {
  const ending = await plugin.turns?.end?.(message, call);
  if (ending && "retry" in ending) return { decision: "block", reason: ending.retry };
  return ending && "fail" in ending ? tell(call, replyIn(systemLanguage(), ending.forUser ?? ending.fail)) : {};
}

/** A terminal shows the reply's message, and a scripted run only the log. */
function tell(call: Call, systemMessage: string): JsonObject {
  call.log?.(systemMessage);
  return { systemMessage };
}
