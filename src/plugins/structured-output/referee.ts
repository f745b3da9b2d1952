// One conversation's schema, and the count of attempts in its current turn.

import { homedir } from "node:os";
import { errorText, PluginError, toPluginError } from "../../lib/errors.ts";
import type { Conversation, Host, Referee } from "../../core/types.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";
import { clearOutput, readSchemaFile, SCHEMA_VARIABLE, writeOutput } from "./files.ts";
import { compileContract, type Contract, type Verdict } from "./schema/index.ts";
import type { Settings } from "./settings.ts";

export const TOOL_NAME = "StructuredOutput";
const FORMAT_VERSION = 1;

export interface Accepted {
  output: JsonObject;
  repaired?: string[];
  note?: string;
}

interface Turn {
  attempts: number;
  maxAttempts: number;
  outcome?: { accepted: JsonObject } | { failure: string };
}

export class SchemaReferee implements Referee {
  readonly #host: Host<Settings>;
  readonly #conversation: Conversation;
  /** Null once it is known that there is none. */
  #commanded?: Contract | null;
  #scripted?: Contract;
  /** Whether a harness tells of turns. Without that, nothing can be enforced. */
  #supervised = false;
  /** Present while a turn is held to a schema. */
  #turn?: Turn;

  constructor(host: Host<Settings>, conversation: Conversation) {
    this.#host = host;
    this.#conversation = conversation;
  }

  command(input: string): string {
    const text = input.trim();
    const word = text.toLowerCase();
    const shows = word === "" || word === "show";
    const commanded = shows ? this.#load() : word === "clear" ? null : this.#read(text);
    this.#conversation.save({ version: FORMAT_VERSION, schema: commanded?.schema ?? null });
    this.#commanded = commanded;

    const contract = this.#contract();
    if (!contract) return shows ? "No schema is set. Give one as JSON, or name its file." : "The schema is cleared.";
    if (shows) return JSON.stringify(contract.schema, null, 2);
    if (!commanded) return `The conversation's schema is cleared, but ${SCHEMA_VARIABLE} still applies.`;
    return `The schema is set: every final answer must fit it until you clear it. ${notEnforced(contract) ?? ""}`
      .trim();
  }

  schema(): JsonObject | undefined {
    return this.#contract()?.schema;
  }

  startTurn(): void {
    this.#supervised = true;
    this.#turn = undefined;
    clearOutput(this.#host, this.#conversation.workspace);
    if (this.#contract()) this.#turn = { attempts: 0, maxAttempts: this.#host.settings().maxAttempts };
  }

  outcome(): Turn["outcome"] {
    return this.#turn?.outcome;
  }

  /** `offered` is the model's own schema, which counts only where the user has set none. */
  submit(answer: unknown, offered?: unknown): Accepted {
    const outcome = this.outcome();
    if (outcome && "failure" in outcome) throw new PluginError("attempts_spent", `${outcome.failure} Stop here.`);
    const usersOwn = this.#contract();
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
      !this.#supervised && this.#conversation.howToSupervise,
    ];
    const repaired = verdict.repairs.length > 0 ? verdict.repairs : undefined;
    return { output: verdict.value, repaired, note: notes.filter(Boolean).join(" ") || undefined };
  }

  reviewStop(finalMessage?: string): string | undefined {
    const contract = this.#contract();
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
      writeOutput(this.#host, this.#conversation.workspace, answer);
    } catch (error) {
      // No other answer would fare better.
      if (this.#turn) this.#turn.outcome = { failure: errorText(error) };
      throw error;
    }
    if (this.#turn) this.#turn.outcome = { accepted: answer };
  }

  /** Counts a failed attempt, and tells whether another is allowed. */
  #reject(faults: string): boolean {
    const turn = this.#turn;
    if (!turn || turn.outcome || ++turn.attempts < turn.maxAttempts) return true;
    turn.outcome = {
      failure: `Structured Output failed: no answer fitted the schema in ${turn.attempts} attempts. ` +
        `The last: ${clip(faults, 600)}\nAsk again, loosen the schema, or raise maxAttempts.`,
    };
    return false;
  }

  #contract(): Contract | undefined {
    const commanded = this.#load();
    const file = this.#host.env(SCHEMA_VARIABLE);
    return commanded ?? (file ? this.#scripted ??= readSchemaFile(file, this.#conversation.workspace) : undefined);
  }

  #load(): Contract | null {
    if (this.#commanded !== undefined) return this.#commanded;
    const saved = this.#conversation.load() ?? { version: FORMAT_VERSION, schema: null };
    if (!isObject(saved) || saved.version !== FORMAT_VERSION) {
      throw new PluginError(
        "unknown_format",
        "The saved schema is in a newer format. Upgrade the plugin, or set it anew.",
      );
    }
    return this.#commanded = saved.schema ? compileContract(saved.schema) : null;
  }

  #read(text: string): Contract {
    if (/^([{[]|`{3}|~{3}|['`]\s*\{)/.test(text) || text.includes("\n")) {
      return compileContract(text.replace(/^(['`])(\s*\{[^]*)\1$/, "$2"));
    }
    // As people write a path: in quotes, as an @ mention, or from the home folder.
    const path = text.replace(/^@/, "").replace(/^(["'`])(.*)\1$/, "$2").replace(/^~(?=[\\/])/, () => homedir());
    return readSchemaFile(path, this.#conversation.currentFolder?.() ?? this.#conversation.workspace);
  }
}

export function notEnforced({ notEnforced: names }: Contract): string | undefined {
  return names.length > 0 ? `Unknown, so not enforced: ${clip(names.join(", "), 600)}.` : undefined;
}

/** A check that overruns its time rejects the answer like any other fault. */
function judge(check: () => Verdict): Verdict {
  try {
    return check();
  } catch (error) {
    return { ok: false, faults: [toPluginError(error).message] };
  }
}
