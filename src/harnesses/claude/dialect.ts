// A call from Claude Code has only an id. A hook that runs just before it tells whose it is.

import * as v from "valibot";
import { inherit, savedTurns } from "../../core/forks.ts";
import type { Dialect } from "../../core/harness.ts";
import { HookInput, HookText, runHook } from "../../core/hooks.ts";
import type { Call, Conversation, Host } from "../../core/host.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { hasState } from "../../core/saved-state.ts";
import { listAt, objectAt } from "../../lib/json-at.ts";
import { tryParse } from "../../lib/json.ts";
import { toolPrefix } from "./names.ts";
import { originsOf, toolsIn } from "./transcript.ts";
import { keepUnshown } from "./unshown.ts";

const CALL_ID = "claudecode/toolUseId";
const HOW_TO_ENABLE = "Claude Code has not run this plugin's hooks. The plugin's `doctor` command says why.";

const Input = v.object({
  ...HookInput.entries,
  agent_id: HookText,
  tool_name: HookText,
  tool_use_id: HookText,
  background_tasks: HookText,
});
type Input = v.InferOutput<typeof Input>;

export function createDialect(plugin: Plugin, host: Host): Dialect {
  const prefix = toolPrefix(plugin);
  const conversations = new Map<string, Conversation>();
  const announced = new Map<unknown, Input>();
  /** The sessions that are known to be a fork, or none. */
  const traced = new Set<string>();
  const standInId = crypto.randomUUID();

  /** Without `input`, hooks are off. The session in the environment is no help: /clear and /resume leave it. */
  function createCall(base: Omit<Call, "conversation">, input?: Input): Call {
    const { session_id: session = standInId, agent_id: agent, cwd = base.workspace, transcript_path = "" } = input ??
      {};
    const id = agent ? `${session}/${agent}` : session;
    const conversation = conversations.get(id) ??
      { id, named: !!input, isSubagent: !!agent, turns: savedTurns(host, id, cwd, agent ? undefined : HOW_TO_ENABLE) };
    conversations.set(id, conversation);
    return {
      ...base,
      workspace: cwd,
      roundsNumbers: true,
      conversation,
      log: (text) => input && plugin.turns?.end && keepUnshown(host, session, text),
      async catalog(kinds) {
        const listed = base.workspace && kinds.some((kind) => kind !== "tool")
          ? await (await import("./catalog.ts")).skillsAndAgents(base.workspace, base.signal)
          : [];
        const tools = kinds.includes("tool") ? toolsIn(transcript_path) : [];
        return [...listed, ...tools].filter(({ kind, name }) => kinds.includes(kind) && !name.startsWith(prefix));
      },
    };
  }

  /** Whether the session has just turned out to be a fork. That can take until its first turn is under way. */
  function traceOrigin({ session_id: id, transcript_path: transcript }: Input): boolean {
    if (!plugin.turns?.command || traced.has(id)) return false;
    return inherit(host, id, () => {
      const origins = originsOf(transcript, packageName(plugin), (other) => hasState(host, other));
      if (origins) traced.add(id);
      return origins ?? [];
    });
  }

  return {
    call(base, { meta }) {
      const input = announced.get(meta[CALL_ID]);
      announced.delete(meta[CALL_ID]);
      return createCall(base, input);
    },
    async hook(rawInput, base, { meta }) {
      // Only the model's calls have an id.
      if (meta[CALL_ID]) return {};
      const input = v.parse(Input, rawInput);
      const { hook_event_name: event, agent_id: agent } = input;
      // A background task's report starts a turn too, but its words are not the user's.
      if (input.prompt.startsWith("<task-notification>")) input.prompt = "";
      const call = createCall(base, input);
      if (event === "PreToolUse") announced.set(input.tool_use_id, input);
      const reply = agent || isWaiting(input) ? {} : await runHook(plugin, input, call, async () => {
        if (traceOrigin(input) && event !== "UserPromptSubmit") await plugin.turns?.start?.("", call);
      });
      // Claude Code asks before any MCP tool, and with -p refuses it. The user's own rules still outrank this.
      const isLocal = plugin.tools.some(({ name, usesNetwork }) => !usesNetwork && prefix + name === input.tool_name);
      return isLocal ? { hookSpecificOutput: { hookEventName: event, permissionDecision: "allow" } } : reply;
    },
  };
}

/** The model also stops to wait for a subagent or a slow tool, and goes on when that reports. */
function isWaiting({ background_tasks: tasks }: Input): boolean {
  return listAt(tryParse(tasks)).some((task) => /^(subagent|workflow|MCP task)$/.test(`${objectAt(task).type}`));
}
