// The tool, of one agent's own, that ends its turn.

import type { Call, Host } from "../../../core/host.ts";
import { invoke } from "../../../core/invoke.ts";
import type { Plugin } from "../../../core/plugin.ts";
import type { Outcome, TurnHooks } from "../../../core/turns.ts";
import { errorText, PluginError } from "../../../lib/errors.ts";
import type { Json } from "../../../lib/json.ts";
import { lowerSchema } from "../lower.ts";
import { nameTaken } from "../notices.ts";
import { toolCall } from "./call.ts";
import { tellHeadless } from "./headless-output.ts";
import { allowNegativeZero } from "./sent-arguments.ts";
import type { Agent, Context, Dispose, Execution } from "./services.ts";
import { toDefinition } from "./tool.ts";
import { keepFailure } from "./wordings.ts";

/** What every supervisor of one plugin shares. */
export interface Supervision {
  plugin: Plugin;
  hooks: TurnHooks;
  ctx: Context;
  host: Host;
  nameTaken(tool: string): void;
}

export class AnswerToolSlot {
  readonly #shared: Supervision;
  readonly #agent: Agent;
  readonly #call: () => Call;
  readonly #removeGuard: Dispose;
  #withdraw?: Dispose;

  constructor(shared: Supervision, agent: Agent, call: () => Call) {
    this.#shared = shared;
    this.#agent = agent;
    this.#call = call;
    // Ending the turn does not stop the later calls of the same reply. A later answer still replaces the earlier.
    this.#removeGuard = agent.ctx.tools.guard(({ name }) =>
      name === shared.hooks.answer?.replaces ? undefined : this.outcome() && "This turn is over. Call no more tools."
    );
  }

  get isOffered(): boolean {
    return this.#withdraw !== undefined;
  }

  outcome(): Outcome | undefined {
    return this.#shared.hooks.answer?.outcome(this.#call());
  }

  answer(): Json | undefined {
    const outcome = this.outcome();
    return outcome && "done" in outcome ? outcome.done : undefined;
  }

  /** Offers the tool that the plugin wants now, if any. */
  refresh(): void {
    this.#withdraw?.();
    this.#withdraw = undefined;
    const { hooks, ctx, host, nameTaken: report } = this.#shared;
    const tool = hooks.answer?.tool(this.#call());
    if (!tool) return;
    const { name } = tool;
    // Ours may hide a tool that every agent has, but not one of this agent's own.
    if (ctx.tools.get(name, this.#agent)?.description !== ctx.tools.get(name)?.description) {
      report(name);
      throw new PluginError("name_taken", nameTaken(name).text.en, nameTaken(name).text);
    }
    const { schema: parameters, lossless } = lowerSchema(tool.parameters, tool.wrapper);
    // Code Mode reads `{{` as a prompt variable. In JSON it can only stand inside a string, where the escape is equal.
    const description = lossless ? tool.description : tool.descriptionWithSchema.replace(/(?<=\{)\{/g, "\\u007b");
    async function run(args: unknown, execution: Execution): Promise<string> {
      try {
        const { text } = await invoke(tool!, args, toolCall(host, ctx, execution, execution.signal));
        execution.concludeTurn();
        return text;
      } catch (error) {
        tellHeadless(ctx, errorText(error));
        throw error;
      }
    }
    const onFailure = (error: unknown): void => keepFailure(host, error);
    const disposers = [
      this.#agent.ctx.tools.register(
        toDefinition({ name, description, parameters, concurrent: false, run, onFailure }),
      ),
      allowNegativeZero(ctx, this.#agent, name),
    ];
    this.#withdraw = () => disposers.forEach((dispose) => dispose());
  }

  dispose(): void {
    this.#withdraw?.();
    this.#removeGuard();
  }
}
