// What Codex tells of a call in its `_meta`.

import type { Dialect } from "../../core/harness.ts";
import type { Call, Conversation, Host, Turns } from "../../core/host.ts";
import type { Plugin } from "../../core/plugin.ts";
import { saveState } from "../../core/saved-state.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { readHookInput, runHook, stateOf } from "./hooks.ts";
import { HOW_TO_TRUST, SANDBOX_STATE } from "./names.ts";
import { localWorkspace } from "./workspace.ts";

export function createDialect(plugin: Plugin, host: Host): Dialect {
  const conversations = new Map<string, Conversation>();

  function turnsOf(threadId: string, firstWorkspace: string | undefined): Turns {
    return {
      firstWorkspace,
      load: () => stateOf(host, threadId),
      save: (state) => saveState(host, threadId, state),
      howToEnable: `Codex has not run this plugin's hooks. ${HOW_TO_TRUST}`,
    };
  }

  /** `folder` is the workspace where `meta` names none. */
  function createCall(base: Omit<Call, "conversation">, meta: JsonObject, folder?: string): Call {
    const { threadId, sessionId = threadId, [SANDBOX_STATE]: sandbox } = meta;
    const { sandboxCwd = folder, codexLinuxSandboxExe: binary } = isObject(sandbox) ? sandbox : {} as JsonObject;
    const workspace = localWorkspace(sandboxCwd);
    const id = typeof threadId === "string" ? threadId : "codex";
    const conversation = conversations.get(id) ??
      // A subagent has a thread of its own inside its parent's session.
      { id, named: id === threadId, isSubagent: sessionId !== threadId, turns: turnsOf(id, workspace) };
    conversations.set(id, conversation);
    return {
      ...base,
      workspace,
      conversation,
      async catalog(kinds) {
        if (!workspace || !kinds.includes("skill")) return [];
        const { enabledSkills } = await import("./skills.ts");
        return enabledSkills(workspace, base.signal, typeof binary === "string" ? binary : undefined);
      },
    };
  }

  return {
    call: (base, { meta }) => createCall(base, meta),
    hook(rawInput, base, { meta }) {
      const input = readHookInput(rawInput);
      const threadId = input.session_id;
      // A subagent's task arrives as a prompt of its parent's session, though the model wrote it.
      if ((meta.threadId ?? threadId) !== threadId) return Promise.resolve({});
      const isFirst = !conversations.has(threadId);
      return runHook(plugin, input, createCall(base, { ...meta, threadId, sessionId: threadId }, input.cwd), isFirst);
    },
  };
}
