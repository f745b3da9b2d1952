// Turn hooks through Codex's prompt and stop hooks. They call the running server, so a turn's state stays in memory.

import * as v from "valibot";
import type { Call, Host } from "../../core/host.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { hasState, loadState, saveState } from "../../core/saved-state.ts";
import { replyIn } from "../../core/turns.ts";
import { errorTextForUser } from "../../lib/errors.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import { systemLanguage } from "../../lib/system-language.ts";
import { forkedFrom } from "./transcript.ts";

const Text = v.nullish(v.string(), "");
const Input = v.object({
  hook_event_name: v.string(),
  session_id: v.string(),
  cwd: v.string(),
  transcript_path: Text,
  prompt: Text,
  last_assistant_message: Text,
});

type HookInput = v.InferOutput<typeof Input>;

const unsavedForks = new Map<string, Json>();

export function readHookInput(raw: unknown): HookInput {
  return v.parse(Input, raw);
}

/** `isFirst`: this process has not met the thread before. */
export async function runHook(plugin: Plugin, input: HookInput, call: Call, isFirst: boolean): Promise<JsonObject> {
  const isStop = input.hook_event_name === "Stop";
  try {
    if (isFirst && plugin.turns?.command) inherit(call, input);
    return isStop
      ? await onStop(plugin, input.last_assistant_message, call)
      : await onPrompt(plugin, input.prompt, call);
  } catch (error) {
    // Blocking a stop would make the model go on; blocking a prompt shows the reason and asks no model.
    const reason = errorTextForUser(error, systemLanguage());
    return isStop ? { systemMessage: reason } : { decision: "block", reason };
  }
}

/** A fork takes its origin's state once, even an empty one, and is then on its own. */
function inherit(host: Host, { session_id: threadId, transcript_path: transcript }: HookInput): void {
  const origin = hasState(host, threadId) ? undefined : forkedFrom(transcript);
  if (!origin) return;
  const state = stateOf(host, origin) ?? null;
  try {
    saveState(host, threadId, state);
  } catch {
    // The user asked for nothing to be saved, so a full disk must not block the prompt.
    unsavedForks.set(threadId, state);
  }
}

export function stateOf(host: Host, threadId: string): Json | undefined {
  return loadState(host, threadId) ?? unsavedForks.get(threadId);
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
    ...(notice && { systemMessage: notice[systemLanguage()] }),
  };
}

async function onStop(plugin: Plugin, message: string, call: Call): Promise<JsonObject> {
  const ending = await plugin.turns?.end?.(message, call);
  if (ending && "retry" in ending) return { decision: "block", reason: ending.retry };
  return ending && "fail" in ending ? { systemMessage: replyIn(systemLanguage(), ending.forUser ?? ending.fail) } : {};
}
