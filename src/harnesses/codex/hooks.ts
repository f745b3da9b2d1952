// A final-answer rule through Codex's prompt and stop hooks. They call the running server, so a turn's state stays in memory.

import * as v from "valibot";
import { packageName } from "../../core/define.ts";
import { errorText } from "../../lib/errors.ts";
import type { FinalAnswerRule, Host, Plugin, Referee } from "../../core/types.ts";
import type { JsonObject } from "../../lib/json.ts";
import { hasState, loadState, saveState } from "../../core/saved-state.ts";
import { forkedFrom } from "./transcript.ts";
import { localWorkspace } from "./workspace.ts";

export const HOOK_TOOL = "hook";

/** The fields of Codex's hook input that each event passes on. */
export const HOOK_FIELDS: Record<string, string[]> = {
  UserPromptSubmit: ["hook_event_name", "session_id", "cwd", "transcript_path", "prompt"],
  Stop: ["hook_event_name", "session_id", "cwd", "last_assistant_message"],
};

export const HOW_TO_TRUST = "Start `codex` in a terminal and trust the plugin's hooks when it asks, or in /hooks.";

const Text = v.nullish(v.string(), "");
const Input = v.object({
  hook_event_name: v.string(),
  session_id: v.string(),
  cwd: v.string(),
  transcript_path: Text,
  prompt: Text,
  last_assistant_message: Text,
});

export class Hooks {
  readonly #plugin: Plugin;
  readonly #rule: FinalAnswerRule;
  readonly #host: Host;
  readonly #referees = new Map<string, Referee>();

  constructor(plugin: Plugin, rule: FinalAnswerRule, host: Host) {
    this.#plugin = plugin;
    this.#rule = rule;
    this.#host = host;
  }

  refereeOf(threadId: string, workspace: string | undefined, isSubagent = false): Referee {
    // What the user set is for the main agent alone, so a subagent's referee sees no variable either.
    const host = isSubagent ? { ...this.#host, env: () => undefined } : this.#host;
    const referee = this.#referees.get(threadId) ?? this.#rule.referee(host, {
      workspace,
      load: () => loadState(host, threadId),
      save: (state) => saveState(host, threadId, state),
      howToSupervise: `Codex has not run this plugin's hooks. ${HOW_TO_TRUST}`,
    });
    this.#referees.set(threadId, referee);
    return referee;
  }

  /** `meta` is that of the hook's own call. */
  run(rawInput: unknown, meta: JsonObject): JsonObject {
    const input = v.parse(Input, rawInput);
    // A subagent's task arrives as a prompt of its parent's session, though the model wrote it.
    if ((meta.threadId ?? input.session_id) !== input.session_id) return {};
    const isStop = input.hook_event_name === "Stop";
    const isFirst = !this.#referees.has(input.session_id);
    const referee = this.refereeOf(input.session_id, localWorkspace(input.cwd));
    try {
      if (isFirst) this.#inherit(input.session_id, input.transcript_path);
      return isStop ? this.#onStop(referee, input.last_assistant_message) : this.#onPrompt(referee, input.prompt);
    } catch (error) {
      // Blocking a stop would make the model go on; blocking a prompt shows the reason and asks no model.
      return isStop ? { systemMessage: errorText(error) } : { decision: "block", reason: errorText(error) };
    }
  }

  /** A fork takes its origin's state once, even an empty one, and is then on its own. */
  #inherit(threadId: string, transcript: string): void {
    const origin = hasState(this.#host, threadId) ? undefined : forkedFrom(transcript);
    if (origin) saveState(this.#host, threadId, loadState(this.#host, origin) ?? null);
  }

  #onPrompt(referee: Referee, prompt: string): JsonObject {
    const command = new RegExp(`^\\s*[$/](${packageName(this.#plugin)}:)?${this.#rule.command.name}(?![\\w-])`);
    if (command.test(prompt)) return { decision: "block", reason: referee.command(prompt.replace(command, "")) };
    referee.startTurn();
    if (!referee.schema()) return {};
    return { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: this.#brief(referee) } };
  }

  #onStop(referee: Referee, finalMessage: string): JsonObject {
    const reminder = referee.reviewStop(finalMessage);
    // With the schema again, since compaction may have dropped it during the turn.
    if (reminder) return { decision: "block", reason: `${reminder}\n${this.#brief(referee)}` };
    const outcome = referee.outcome();
    return outcome && "failure" in outcome ? { systemMessage: outcome.failure } : {};
  }

  #brief(referee: Referee): string {
    return `Finish this turn by calling the ${this.#rule.tool} tool with your final answer as \`output\`, or by ` +
      `replying with that JSON alone. It must fit this JSON Schema: ${JSON.stringify(referee.schema())}`;
  }
}
