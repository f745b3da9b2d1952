// Judges the answers of one conversation, and counts the attempts in its current turn.

import type { Call, Conversation, Host, Turns } from "../../core/host.ts";
import type { Outcome } from "../../core/turns.ts";
import { errorText, errorTextForUser, PluginError, toPluginError } from "../../lib/errors.ts";
import { stringifyExact, tryParseExact } from "../../lib/exact-json.ts";
import { type Path, showPath } from "../../lib/json-schema/text.ts";
import { isObject, type Json, unfence } from "../../lib/json.ts";
import { sentences, type Text } from "../../lib/language.ts";
import { clip } from "../../lib/text.ts";
import { ConversationSchema, notEnforced, onlyShows } from "./conversation-schema.ts";
import { claimOutput, outputOf } from "./output.ts";
import { compileContract, type Contract, type Verdict } from "./schema/index.ts";
import { fields, type Settings } from "./settings.ts";

export const TOOL_NAME = "StructuredOutput";

export interface Accepted {
  output: Json;
  /** In this turn, this one included. */
  attempts: number;
  repaired?: string[];
  note?: string;
}

interface Turn {
  maxAttempts: number;
  accepted?: Accepted;
  failure?: Outcome;
}

type Tally = { rejected: number };

const referees = new WeakMap<Turns, Referee>();
const tallies = new WeakMap<Conversation, Tally>();

/** One for the life of a conversation that has turns, and else one for the call. */
export function refereeOf(call: Call<Settings>): Referee {
  const { conversation } = call;
  const { turns = { firstWorkspace: call.workspace, load: () => undefined, save() {} }, isSubagent } = conversation;
  const tally = tallies.get(conversation) ?? { rejected: 0 };
  tallies.set(conversation, tally);
  // What the user set is for the main agent alone.
  const referee = referees.get(turns) ??
    new Referee(isSubagent ? { ...call, env: () => undefined } : call, turns, tally);
  referees.set(turns, referee);
  return referee;
}

export class Referee {
  readonly schema: ConversationSchema;
  /** Whether a harness tells of turns. Without that, nothing can be enforced. */
  isSupervised = false;
  readonly #host: Host<Settings>;
  readonly #turns: Turns;
  readonly #tally: Tally;
  /** Present while a turn is held to a schema. */
  #turn?: Turn;

  constructor(host: Host<Settings>, turns: Turns, tally: Tally = { rejected: 0 }) {
    this.#host = host;
    this.#turns = turns;
    this.#tally = tally;
    this.schema = new ConversationSchema(host, turns);
  }

  /** A turn that is under way is held to the new schema from here on. */
  command(text: string, folder: string | undefined): Text | string {
    const { maxAttempts } = this.#host.settings();
    const reply = this.schema.command(text, folder);
    if (onlyShows(text)) return reply;
    this.#tally.rejected = 0;
    this.#turn = this.schema.contract() && { maxAttempts };
    return reply;
  }

  startTurn(): void {
    this.isSupervised = true;
    this.#turn = undefined;
    this.#tally.rejected = 0;
    outputOf(this.#host, this.#turns.firstWorkspace)?.clear();
    this.schema.reload();
    if (this.schema.contract()) this.#turn = { maxAttempts: this.#host.settings().maxAttempts };
  }

  accepted(): Accepted | undefined {
    return this.#turn?.accepted;
  }

  outcome(): Outcome | undefined {
    return this.#turn?.failure ?? (this.#turn?.accepted && { done: this.#turn.accepted.output });
  }

  /** `offered` is the model's own schema, which counts only where the user has set none. */
  submit(answer: unknown, { offered, roundsNumbers }: { offered?: unknown; roundsNumbers?: boolean } = {}): Accepted {
    const failure = this.#turn?.failure;
    if (failure && "fail" in failure) throw new PluginError("attempts_spent", `${failure.fail} Stop here.`);
    const usersOwn = this.schema.contract();
    if (!usersOwn && offered === undefined) {
      throw new PluginError(
        "no_schema",
        "No schema is set. Pass the user's JSON Schema as `schema`, or answer in prose.",
      );
    }
    const contract = usersOwn ?? compileContract(offered as Json);
    const verdict = judge(() => contract.check(answer, roundsNumbers));
    if (!verdict.ok) {
      const faults = verdict.faults.join("\n");
      const step = this.reject(faults, verdict.places)
        ? `Correct it and call ${TOOL_NAME} again.`
        : "No attempts are left. Stop here.";
      // With no turn hook, the model may not have been shown the user's schema.
      const schema = usersOwn && !this.#turn ? `\nThe user's schema: ${stringifyExact(usersOwn.schema)}` : "";
      throw new PluginError("invalid_output", `The answer does not fit the schema:\n${faults}\n${step}${schema}`);
    }
    // Where the model is asked once more, the harness may yet fail, and a failed run leaves no file.
    if (!this.#turn || this.#turns.offersAnswerTool) this.#write(verdict.value);
    const step = !this.isSupervised && this.#turns.howToEnable;
    return this.#accept(verdict, [
      usersOwn && offered !== undefined &&
      {
        en: "Checked against the user's schema, not the one passed.",
        zh: "已按你设置的 Schema 校验，而非模型传入的。",
      },
      notEnforced(contract),
      !this.#turn &&
      { en: "Validated, but not enforced as the final answer.", zh: "已通过校验，但未强制作为最终回答。" },
      !!step && { en: step, zh: step },
    ]);
  }

  /** Returns the faults if the model must go on. A message that gives an answer replaces the earlier one. */
  reviewStop(finalMessage = ""): string | undefined {
    const contract = this.schema.contract();
    if (!contract || !this.#turn || this.#turn.failure) return undefined;
    const verdict = this.#verdictOn(finalMessage, contract);
    if (verdict?.ok) return void this.#write(this.#accept(verdict, [notEnforced(contract)]).output);
    if (!verdict && this.#turn.accepted) return void this.#write(this.#turn.accepted.output);
    const faults = verdict?.faults.join("\n") ?? "The turn ended without a valid answer.";
    return this.reject(faults, verdict?.places) ? faults : undefined;
  }

  /** Whether stopping with this message would leave the turn without an answer. Counts no attempt. */
  objectsTo(message: string): boolean {
    const contract = this.schema.contract();
    if (!contract || !this.#turn) return false;
    return !!this.#turn.failure || !(this.#verdictOn(message, contract)?.ok ?? this.#turn.accepted);
  }

  /** Undefined when the message gives no answer. */
  #verdictOn(message: string, contract: Contract): Verdict | undefined {
    return judge(() => this.#repeatsResult(message) ? undefined : contract.checkMessage(message));
  }

  /** Counts a failed attempt, which withdraws any earlier answer. Tells whether another is allowed. */
  reject(faults: string, paths: Path[] = []): boolean {
    const [turn, attempts] = [this.#turn, ++this.#tally.rejected];
    if (turn) turn.accepted = undefined;
    outputOf(this.#host, this.#turns.firstWorkspace)?.clear();
    if (!turn || attempts < turn.maxAttempts) return true;
    const [last, { label }] = [clip(faults, 600), fields.maxAttempts];
    const cause = `Structured Output failed: no answer fitted the schema in ${attempts} attempts. The last: ${last}\n`;
    // Where a form has the setting, its label is all that the user sees of it.
    const key = this.#host.hasOnlyFileSettings?.() === false ? "" : " (maxAttempts)";
    // The faults are worded for the model, but their places need no translation.
    const places = clip([...new Set(paths.map(showPath))].join("、"), 300);
    turn.failure ??= {
      fail: `${cause}Ask again, loosen the schema, or raise maxAttempts.`,
      forUser: {
        en: `${cause}Ask again, loosen the schema, or raise "${label.en}"${key}.`,
        zh: `结构化输出失败：${attempts} 次尝试均不符合 Schema。${places && `最后一次不符合的位置：${places}。`}\n` +
          `请重新提问、放宽 Schema，或调高“${label.zh}”${key}。`,
      },
    };
    return false;
  }

  #accept({ value, repairs }: Verdict & { ok: true }, notes: (Text | false | undefined)[]): Accepted {
    const [repaired, note] = [sentences(...repairs), sentences(...notes)];
    for (const remark of [repaired, note]) if (remark) this.#host.keepWording?.(remark.en, remark);
    const accepted = {
      output: value,
      attempts: this.#tally.rejected + 1,
      repaired: repaired && repairs.map(({ en }) => en),
      note: note?.en,
    };
    if (this.#turn) this.#turn.accepted = accepted;
    else this.#tally.rejected = 0;
    return accepted;
  }

  #write(answer: Json): void {
    const output = outputOf(this.#host, this.#turns.firstWorkspace);
    try {
      if (output) claimOutput(this.#host);
      output?.write(answer);
    } catch (error) {
      // No other answer would fare better.
      const forUser = { en: errorTextForUser(error, "en"), zh: errorTextForUser(error, "zh") };
      if (this.#turn) this.#turn.failure = { fail: errorText(error), forUser };
      throw error;
    }
  }

  /** Some models end by quoting the tool's result, which is no new answer. */
  #repeatsResult(message: string): boolean {
    const accepted = this.accepted();
    const quoted = accepted && tryParseExact(unfence(message));
    return isObject(quoted) && stringifyExact(quoted.output) === stringifyExact(accepted?.output);
  }
}

/** A check that overruns its time rejects the answer like any other fault. */
function judge<Result>(check: () => Result): Result | Verdict {
  try {
    return check();
  } catch (error) {
    return { ok: false, faults: [toPluginError(error).message] };
  }
}
