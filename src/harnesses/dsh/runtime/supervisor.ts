// Runs a plugin's turn hooks for one agent: its command, the start and end of its turns, and its answer tool.

import { causeOf } from "../../../core/causes.ts";
import type { Call } from "../../../core/host.ts";
import { packageName } from "../../../core/plugin.ts";
import { type ChatCommand, type Outcome, replyIn } from "../../../core/turns.ts";
import { errorTextForUser, toPluginError } from "../../../lib/errors.ts";
import type { Text } from "../../../lib/language.ts";
import { AnswerToolSlot, type Supervision } from "./answer-tool.ts";
import { agentCall, conversationOf } from "./call.ts";
import { CommandState } from "./command-state.ts";
import { languageOf, required } from "./context.ts";
import { HeadlessOutput, tellHeadless } from "./headless-output.ts";
import type { Agent, Dispose, Message } from "./services.ts";
import { Subagents } from "./subagents.ts";
import { finalMessageOf, messageFrom } from "./versions.ts";

const NEVER_ABORTED = new AbortController().signal;

export class Supervisor {
  readonly #shared: Supervision;
  readonly #agent: Agent;
  readonly #state: CommandState;
  readonly #subagents: Subagents;
  readonly #answerTool: AnswerToolSlot;
  #withdrawCommand?: Dispose;
  #output?: HeadlessOutput;

  constructor(shared: Supervision, agent: Agent) {
    const { hooks: { command }, ctx, host } = shared;
    this.#shared = shared;
    this.#agent = agent;
    this.#state = new CommandState(host, agent, command);
    this.#subagents = new Subagents(ctx, agent);
    conversationOf(agent).turns = {
      firstWorkspace: agent.session.header.cwd,
      load: () => this.#state.load(),
      save: (state) => this.#state.save(state),
      offersAnswerTool: true,
    };
    this.#answerTool = new AnswerToolSlot(shared, agent, () => this.#call());
    this.offerCommand();
    try {
      this.#answerTool.refresh();
    } catch {
      // `beforeStep` meets the same fault, where the user will see it.
    }
  }

  /** Again when the language changes, since DSH copies the description. */
  offerCommand(): void {
    const { hooks: { command }, ctx } = this.#shared;
    this.#withdrawCommand?.();
    if (command && ctx.get("commands")) this.#withdrawCommand = this.#register(command);
  }

  /** Returns a message to add to the step. A throw ends the turn with that error, before any request. */
  async beforeStep(step: number, messages: Message[], signal: AbortSignal): Promise<Message | undefined> {
    const { hooks, ctx } = this.#shared;
    const prompts = messages.filter(({ source }) => source.kind === "user");
    // A subagent's result can arrive after the answer, within the same turn.
    const outdatesAnswer = messages.length > 0 && this.#answerTool.answer() !== undefined;
    let instruction: string | undefined;
    if (step === 1 || outdatesAnswer || prompts.length > 0) {
      const prompt = prompts.flatMap(({ content }) => content.flatMap(({ text }) => text ?? [])).join("\n");
      const started = await this.#inUsersWords(async () => {
        const started = await hooks.start?.(prompt, this.#call(signal));
        if (!this.#answerTool.isOffered) this.#answerTool.refresh();
        return started;
      });
      instruction = started?.instruction;
      if (started?.notice) tellHeadless(ctx, started.notice[languageOf(ctx)]);
      const headless = ctx.get("headlessStartup");
      // With --json, the answer is among the events, as the tool's result.
      if (headless && !headless.json && this.#answerTool.isOffered) this.#output ??= new HeadlessOutput();
    }
    this.#throwIfFailed(this.#answerTool.outcome());
    return instruction ? this.#message(instruction) : undefined;
  }

  async beforeStop(signal: AbortSignal): Promise<void> {
    const ending = this.#subagents.willWakeParent()
      ? this.#answerTool.outcome()
      : await this.#inUsersWords(() =>
        this.#shared.hooks.end?.(finalMessageOf(this.#agent.session), this.#call(signal))
      );
    if (!ending || !("retry" in ending)) return this.#throwIfFailed(ending);
    tellHeadless(this.#shared.ctx, ending.retry);
    this.#agent.steer(this.#message(ending.retry));
  }

  async dispose(): Promise<void> {
    const answer = this.#output && this.#answerTool.answer();
    this.#answerTool.dispose();
    this.#subagents.dispose();
    this.#withdrawCommand?.();
    delete conversationOf(this.#agent).turns;
    await this.#output?.finish(answer);
  }

  /** DSH shows the message of whatever ends a turn. */
  async #inUsersWords<Result>(hook: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await hook();
    } catch (error) {
      const { ctx } = this.#shared;
      // The code is for scripts.
      throw new Error(
        ctx.get("webServer") ? causeOf(error)[languageOf(ctx)] : errorTextForUser(error, languageOf(ctx)),
      );
    }
  }

  #throwIfFailed(outcome: Outcome | undefined): void {
    if (outcome && "fail" in outcome) {
      throw new Error(replyIn(languageOf(this.#shared.ctx), outcome.forUser ?? outcome.fail));
    }
  }

  #call(signal = NEVER_ABORTED): Call {
    return agentCall(this.#shared.host, this.#shared.ctx, this.#agent, signal);
  }

  #message(text: string): Message {
    return messageFrom(packageName(this.#shared.plugin), text, this.#agent.session);
  }

  /** The log takes a reply in one language, and the card shows it in the page's. */
  #logged(reply: Text | string, start = ""): string {
    const text = start + replyIn(languageOf(this.#shared.ctx), reply);
    if (typeof reply === "object") this.#shared.host.keepWording?.(text, reply);
    return text;
  }

  #register(command: ChatCommand): Dispose {
    return required(this.#agent.ctx, "commands").register({
      name: command.name,
      description: command.description[languageOf(this.#shared.ctx)],
      // Without `input`, DSH sends a line with arguments to the model.
      input: { hint: command.hint },
      handler: async ({ commandId, rawInput }) => {
        try {
          this.#state.commandId = commandId;
          const text = this.#logged(await command.run(rawInput, this.#call()));
          this.#answerTool.refresh();
          return { kind: "success", text };
        } catch (error) {
          // The code is for scripts.
          return { kind: "error", text: this.#logged(causeOf(error), `Error (${toPluginError(error).code}): `) };
        }
      },
    });
  }
}
