// Judges the answers of one conversation, and counts the attempts in its current turn.

import type { Call, Host, Turns } from "../../core/host.ts";
import type { Outcome } from "../../core/turns.ts";
import { errorText, PluginError, toPluginError } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";
import { ConversationSchema, notEnforced } from "./conversation-schema.ts";
import { clearOutput, writeOutput } from "./files.ts";
import { compileContract, type Verdict } from "./schema/index.ts";
import type { Settings } from "./settings.ts";

export const TOOL_NAME = "StructuredOutput";

export interface Accepted {
  output: JsonObject;
  repaired?: string[];
  note?: string;
}

interface Turn {
  attempts: number;
  maxAttempts: number;
  outcome?: Outcome;
}

const referees = new WeakMap<Turns, Referee>();

/** One for the life of a conversation that has turns, and else one for the call. */
export function refereeOf(call: Call<Settings>): Referee {
  const { turns = { firstWorkspace: call.workspace, load: () => undefined, save() {} }, isSubagent } =
    call.conversation;
  // What the user set is for the main agent alone.
  const referee = referees.get(turns) ?? new Referee(isSubagent ? { ...call, env: () => undefined } : call, turns);
  referees.set(turns, referee);
  return referee;
}

class Referee {
  readonly schema: ConversationSchema;
  readonly #host: Host<Settings>;
  readonly #turns: Turns;
  /** Whether a harness tells of turns. Without that, nothing can be enforced. */
  #supervised = false;
  /** Present while a turn is held to a schema. */
  #turn?: Turn;

  constructor(host: Host<Settings>, turns: Turns) {
    this.#host = host;
    this.#turns = turns;
    this.schema = new ConversationSchema(host, turns);
  }

  startTurn(): void {
    this.#supervised = true;
    this.#turn = undefined;
    clearOutput(this.#host, this.#turns.firstWorkspace);
    if (this.schema.contract()) this.#turn = { attempts: 0, maxAttempts: this.#host.settings().maxAttempts };
  }

  outcome(): Outcome | undefined {
    return this.#turn?.outcome;
  }

  /** `offered` is the model's own schema, which counts only where the user has set none. */
  submit(answer: unknown, offered?: unknown): Accepted {
    const outcome = this.outcome();
    if (outcome && "fail" in outcome) throw new PluginError("attempts_spent", `${outcome.fail} Stop here.`);
    const usersOwn = this.schema.contract();
    if (!usersOwn && offered === undefined) {
      throw new PluginError(
        "no_schema",
        "No schema is set. Pass the user's JSON Schema as `schema`, or answer in prose.",
      );
    }
    const contract = usersOwn ?? compileContract(offered as JsonObject);
    const verdict = judge(() => contract.check(answer));
    if (!verdict.ok) {
      const faults = verdict.faults.join("\n");
      const step = this.#reject(faults)
        ? `Correct it and call ${TOOL_NAME} again.`
        : "No attempts are left. Stop here.";
      // With no turn hook, nothing else has shown the model the user's schema.
      const schema = usersOwn && !this.#turn ? `\nThe user's schema: ${JSON.stringify(usersOwn.schema)}` : "";
      throw new PluginError("invalid_output", `The answer does not fit the schema:\n${faults}\n${step}${schema}`);
    }
    this.#accept(verdict.value);
    const notes = [
      usersOwn && offered !== undefined && "Checked against the user's schema, not the one passed.",
      !usersOwn && notEnforced(contract),
      !this.#turn && "Validated, but not enforced as the final answer.",
      !this.#supervised && this.#turns.howToEnable,
    ];
    const repaired = verdict.repairs.length > 0 ? verdict.repairs : undefined;
    return { output: verdict.value, repaired, note: notes.filter(Boolean).join(" ") || undefined };
  }

  reviewStop(finalMessage?: string): string | undefined {
    const contract = this.schema.contract();
    if (!contract || !this.#turn || this.#turn.outcome) return undefined;
    const looksLikeJson = finalMessage !== undefined && /^\s*(```\w*\s*)?[{[]/.test(finalMessage);
    const verdict = looksLikeJson ? judge(() => contract.checkText(finalMessage)) : undefined;
    if (verdict?.ok) return void this.#accept(verdict.value);
    const faults = verdict?.faults.join("\n") ?? `The turn ended without a valid ${TOOL_NAME} call.`;
    const reminder =
      `${faults}\nThe user requires a structured answer. Call ${TOOL_NAME} now, with an answer that fits the schema.`;
    return this.#reject(faults) ? reminder : undefined;
  }

  #accept(answer: JsonObject): void {
    try {
      writeOutput(this.#host, this.#turns.firstWorkspace, answer);
    } catch (error) {
      // No other answer would fare better.
      if (this.#turn) this.#turn.outcome = { fail: errorText(error) };
      throw error;
    }
    if (this.#turn) this.#turn.outcome = { done: answer };
  }

  /** Counts a failed attempt, and tells whether another is allowed. */
  #reject(faults: string): boolean {
    const turn = this.#turn;
    if (!turn || turn.outcome || ++turn.attempts < turn.maxAttempts) return true;
    turn.outcome = {
      fail: `Structured Output failed: no answer fitted the schema in ${turn.attempts} attempts. ` +
        `The last: ${clip(faults, 600)}\nAsk again, loosen the schema, or raise maxAttempts.`,
    };
    return false;
  }
}

/** A check that overruns its time rejects the answer like any other fault. */
function judge(check: () => Verdict): Verdict {
  try {
    return check();
  } catch (error) {
    return { ok: false, faults: [toPluginError(error).message] };
  }
}
