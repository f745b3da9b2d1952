// What Codex tells of a call in its `_meta`.

import * as v from "valibot";
import { inherit, savedTurns } from "../../core/forks.ts";
import type { Dialect } from "../../core/harness.ts";
import { HookInput, runHook } from "../../core/hooks.ts";
import type { Call, Conversation, Host } from "../../core/host.ts";
import type { Plugin } from "../../core/plugin.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { HOW_TO_TRUST, SANDBOX_STATE } from "./names.ts";
import { originsOf } from "./transcript.ts";
import { localWorkspace } from "./workspace.ts";

const HOW_TO_ENABLE = `Codex has not run this plugin's hooks. ${HOW_TO_TRUST}`;

export function createDialect(plugin: Plugin, host: Host): Dialect {
  const conversations = new Map<string, Conversation>();

  /** `folder` is the workspace where `meta` names none. */
  function createCall(base: Omit<Call, "conversation">, meta: JsonObject, folder?: string): Call {
    const { threadId, sessionId = threadId, [SANDBOX_STATE]: sandbox } = meta;
    const { sandboxCwd = folder, codexLinuxSandboxExe: binary } = isObject(sandbox) ? sandbox : {} as JsonObject;
    const workspace = localWorkspace(sandboxCwd);
    const id = typeof threadId === "string" ? threadId : "codex";
    const conversation = conversations.get(id) ??
      // A subagent has a thread of its own inside its parent's session.
      {
        id,
        named: id === threadId,
        isSubagent: sessionId !== threadId,
        turns: savedTurns(host, id, workspace, HOW_TO_ENABLE),
      };
    conversations.set(id, conversation);
    return {
      ...base,
      workspace,
      conversation,
      async catalog(kinds) {
        if (!workspace) return [];
        const { readCatalog } = await import("./catalog.ts");
        return readCatalog(kinds, workspace, base.signal, typeof binary === "string" ? binary : undefined);
      },
    };
  }

  return {
    call: (base, { meta }) => createCall(base, meta),
    hook(rawInput, base, { meta }) {
      const input = v.parse(HookInput, rawInput);
      const threadId = input.session_id;
      // A subagent's task arrives as a prompt of its parent's session, though the model wrote it.
      if ((meta.threadId ?? threadId) !== threadId) return Promise.resolve({});
      const mayInherit = !conversations.has(threadId) && plugin.turns?.command;
      const call = createCall(base, { ...meta, threadId, sessionId: threadId }, input.cwd);
      return runHook(
        plugin,
        input,
        call,
        () => mayInherit && inherit(host, threadId, () => originsOf(input.transcript_path)),
      );
    },
  };
}
