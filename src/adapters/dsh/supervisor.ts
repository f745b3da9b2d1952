// Holds one agent to a plugin's final-answer rule: its command, its answer tool and the end of its turns.

import process from "node:process";
import { packageName } from "../../host/define.ts";
import { errorText } from "../../host/errors.ts";
import type { FinalAnswerRule, Host, Plugin, Referee } from "../../host/types.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import { lowerSchema } from "../../lib/lower.ts";
import { loadState, lostState, saveState } from "../saved-state.ts";
import { languageOf, required } from "./host.ts";
import type { Agent, Context, Dispose, Message } from "./services.ts";
import { toDefinition } from "./tool.ts";
import { eventsOf, messageFrom } from "./versions.ts";

export class Supervisor {
  readonly #plugin: Plugin;
  readonly #rule: FinalAnswerRule;
  readonly #agent: Agent;
  readonly #referee: Referee;
  readonly #printsAnswer: boolean;
  readonly #registrations: Dispose[] = [];
  #withdrawTool?: Dispose;
  /** State is saved under its command's id, which a fork inherits with the log. */
  #commandId = "";

  constructor(plugin: Plugin, rule: FinalAnswerRule, ctx: Context, host: Host, agent: Agent) {
    this.#plugin = plugin;
    this.#rule = rule;
    this.#agent = agent;
    // Headless DSH prints only prose, so the answer would never be seen.
    this.#printsAnswer = ctx.get("headlessStartup") !== undefined;
    this.#referee = rule.referee(host, {
      workspace: agent.session.header.cwd,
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
    if (step === 1 || messages.some(({ source }) => source.kind === "user")) {
      this.#referee.startTurn();
      if (!this.#withdrawTool) this.#offerTool();
    }
    this.#throwIfFailed();
  }

  beforeStop(): void {
    const reminder = this.#referee.reviewStop();
    if (reminder) this.#agent.steer(messageFrom(packageName(this.#plugin), reminder));
    this.#throwIfFailed();
    const outcome = this.#referee.outcome();
    if (this.#printsAnswer && outcome && "accepted" in outcome) {
      process.stdout.write(`${JSON.stringify(outcome.accepted)}\n`);
    }
  }

  dispose(): void {
    this.#withdrawTool?.();
    for (const dispose of this.#registrations) dispose();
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
    const lowered = lowerSchema(schema);
    this.#withdrawTool = this.#agent.ctx.tools.register(toDefinition({
      name: this.#rule.tool,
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
