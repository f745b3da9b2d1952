// What Codex tells of a call in its `_meta`.

import type { Call } from "../../core/types.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import type { Hooks } from "./hooks.ts";
import { localWorkspace } from "./workspace.ts";

/** Declared as a capability, it makes Codex name the workspace in each call. */
export const SANDBOX_STATE = "codex/sandbox-state-meta";

/** Undefined when the client is not Codex. */
export function codexCall(base: Omit<Call, "conversation">, meta: JsonObject, hooks?: Hooks): Call | undefined {
  const { threadId, sessionId = threadId, [SANDBOX_STATE]: sandbox } = meta;
  if (typeof threadId !== "string" && !isObject(sandbox)) return undefined;
  const { sandboxCwd: cwd, codexLinuxSandboxExe: binary } = isObject(sandbox) ? sandbox : {} as JsonObject;
  const workspace = localWorkspace(cwd);
  const id = typeof threadId === "string" ? threadId : "codex";
  // A subagent has a thread of its own inside its parent's session.
  const isSubagent = sessionId !== threadId;
  return {
    ...base,
    workspace,
    conversation: { id, named: id === threadId },
    veto: () => isSubagent ? "A subagent may not do this. Report to the main agent instead." : undefined,
    referee: hooks?.refereeOf(id, workspace, isSubagent),
    async catalog(kinds) {
      if (!workspace || !kinds.includes("skill")) return [];
      return (await import("./skills.ts")).enabledSkills(
        workspace,
        base.signal,
        typeof binary === "string" ? binary : undefined,
      );
    },
  };
}
