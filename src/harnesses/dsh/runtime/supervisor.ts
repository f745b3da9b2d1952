// Holds one agent to a plugin's final-answer rule: its command, its answer tool and the end of its turns.

import { packageName } from "../../../core/define.ts";
import { errorText, PluginError } from "../../../lib/errors.ts";
import type { FinalAnswerRule, Host, Plugin, Referee } from "../../../core/types.ts";
import type { Json, JsonObject } from "../../../lib/json.ts";
import { lowerSchema } from "../lower.ts";
import { loadState, lostState, saveState } from "../../../core/saved-state.ts";
import { HeadlessOutput } from "./headless-output.ts";
import { languageOf, required } from "./host.ts";
import { nameTaken } from "../notices.ts";
import type { Agent, Context, Dispose, Message } from "./services.ts";
import { Subagents } from "./subagents.ts";
import { toDefinition } from "./tool.ts";
import { eventsOf, folderOf, messageFrom } from "./versions.ts";

/** What every supervisor of one plugin shares. */
export interface Supervision {
  plugin: Plugin;
  rule: FinalAnswerRule;
  ctx: Context;
  host: Host;
  nameTaken(tool: string): void;
}

export class Supervisor {
  readonly #shared: Supervision;
  readonly #rule: FinalAnswerRule;
  readonly #agent: Agent;
  readonly #referee: Referee;
  readonly #subagents: Subagents;
  readonly #registrations: Dispose[] = [];
  #output?: HeadlessOutput;
  #withdrawTool?: Dispose;
  /** State is saved under its command's id, which a fork inherits with the log. */
  #commandId = "";

  constructor(shared: Supervision, agent: Agent) {
    const { rule, ctx, host } = shared;
    this.#shared = shared;
    this.#rule = rule;
    this.#agent = agent;
    this.#subagents = new Subagents(ctx, agent);
    this.#referee = rule.referee(host, {
      workspace: agent.session.header.cwd,
      currentFolder: () => folderOf(ctx, agent),
      load: () => this.#load(host),
      save: (state) => saveState(host, this.#commandId, state),
    });
    if (ctx.get("commands")) this.#offerCommand(ctx);
    this.#registrations.push(
      agent.ctx.tools.guard(() => this.#referee.outcome() && "This turn is over. Call no more tools."),
    );
    try {
      this.#offerTool();
    } catch {
      // `beforeStep` meets the same fault, where the user will see it.
    }
  }

  /** A throw ends the turn with that error, before any request. */
  beforeStep(step: number, messages: Message[]): void {
    // A subagent's result can arrive after the answer, within the same turn.
    const outdatesAnswer = messages.length > 0 && this.#answer() !== undefined;
    if (step === 1 || outdatesAnswer || messages.some(({ source }) => source.kind === "user")) {
      this.#referee.startTurn();
      if (!this.#withdrawTool) this.#offerTool();
      const headless = this.#shared.ctx.get("headlessStartup");
      // With --json, the answer is among the events, as the tool's result.
      if (headless && !headless.json && this.#withdrawTool) this.#output ??= new HeadlessOutput();
    }
    this.#throwIfFailed();
  }

  beforeStop(): void {
    const reminder = this.#subagents.willWakeParent() ? undefined : this.#referee.reviewStop();
    if (reminder) this.#agent.steer(messageFrom(packageName(this.#shared.plugin), reminder, this.#agent.session));
    this.#throwIfFailed();
  }

  async dispose(): Promise<void> {
    this.#withdrawTool?.();
    this.#subagents.dispose();
    for (const dispose of this.#registrations) dispose();
    await this.#output?.finish(this.#answer());
  }

  #answer(): JsonObject | undefined {
    const outcome = this.#referee.outcome();
    return outcome && "accepted" in outcome ? outcome.accepted : undefined;
  }

  #throwIfFailed(): void {
    const outcome = this.#referee.outcome();
    if (outcome && "failure" in outcome) throw new Error(outcome.failure);
  }

  #load(host: Host): Json | undefined {
    const id = lastCommandId(this.#agent, this.#rule.command.name);
    const state = id === undefined ? undefined : loadState(host, id);
    if (id !== undefined && state === undefined) throw lostState("its file is gone");
    return state;
  }

  #offerCommand(ctx: Context): void {
    const { name, description, hint } = this.#rule.command;
    this.#registrations.push(
      required(this.#agent.ctx, "commands").register({
        name,
        description: description[languageOf(ctx)],
        // Without `input`, DSH sends a line with arguments to the model.
        input: { hint },
        handler: ({ commandId, rawInput }) => {
          try {
            this.#commandId = commandId;
            const text = this.#referee.command(rawInput);
            this.#offerTool();
            return { kind: "success", text };
          } catch (error) {
            return { kind: "error", text: errorText(error) };
          }
        },
      }),
    );
  }

  #offerTool(): void {
    this.#withdrawTool?.();
    this.#withdrawTool = undefined;
    const schema = this.#referee.schema();
    if (!schema) return;
    const { ctx, nameTaken: report } = this.#shared;
    const { tool } = this.#rule;
    // Ours may hide a tool that every agent has, but not one of this agent's own.
    if (ctx.tools.get(tool, this.#agent)?.description !== ctx.tools.get(tool)?.description) {
      report(tool);
      throw new PluginError("name_taken", nameTaken(tool).text.en);
    }
    const lowered = lowerSchema(schema);
    this.#withdrawTool = this.#agent.ctx.tools.register(toDefinition({
      name: tool,
      description: describe(lowered.lossless ? undefined : schema),
      parameters: lowered.schema,
      concurrent: false,
      run: (answer, execution) => {
        const result = this.#referee.submit(answer);
        execution.concludeTurn();
        return JSON.stringify(result);
      },
    }));
  }
}

/** The description carries everything, since it outlives compaction and `minimal` drops prompt sections. */
function describe(schema: JsonObject | undefined): string {
  const duty = "Required: finish every turn by calling this once, with your final answer as the arguments, " +
    "after all other work. A reply in prose is rejected.";
  // Code Mode reads `{{` as a prompt variable. In JSON it can only stand inside a string, where the escape is equal.
  const text = schema && JSON.stringify(schema).replace(/(?<=\{)\{/g, "\\u007b");
  return text ? `${duty} The arguments must fit this JSON Schema: ${text}` : duty;
}

/** The last run of the command that succeeded. DSH's log takes no event of our own. */
export function lastCommandId(agent: Agent, name: string): string | undefined {
  const runs = new Set<string | undefined>();
  let last: string | undefined;
  for (const { type, data } of eventsOf(agent.session)) {
    if (type === "command/run" && data.name === name) runs.add(data.commandId);
    if (type === "command/done" && data.kind === "success" && runs.has(data.commandId)) last = data.commandId;
  }
  return last;
}
