// A user's JSON Schema as a contract: vetted once when it is set, then held against each answer.
import { failure, type PluginError } from "../../../lib/errors.ts";
import { ExcessError, repeatedNames, tryParseExact } from "../../../lib/exact-json.ts";
import { parse, quote } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, type JsonObject, typeOf, unfence } from "../../../lib/json.ts";
import type { Text } from "../../../lib/language.ts";
import { Compiled } from "./compile.ts";
import { type Judge, judgeOf, refusedFor, type Verdict } from "./judge.ts";
import { MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH, timeLimitFor, withinLimits } from "./limits.ts";
import { spansIn, startsAsJson, withoutThinking, withoutTrailingCommas } from "./message.ts";
import { declares, describesObjects, namesProperties } from "./outline.ts";
import { canonical, type Rule } from "./rule.ts";
import { readSchema, refuseHollow } from "./source.ts";

export type { Verdict };

/** A tool's arguments are an object, so any other answer goes under this key. */
export const WRAPPER = "value";
const MAX_SPANS = 50;
const REPAIRS = {
  parsed: { en: "Parsed the answer, which was sent as a string.", zh: "已解析以字符串形式给出的回答。" },
  extracted: { en: "Took the JSON out of the text around it.", zh: "已从前后的文字中取出 JSON。" },
  commas: { en: "Removed trailing commas.", zh: "已去掉末尾多余的逗号。" },
};

/** The checks throw a PluginError `schema_too_slow` when they overrun their time. */
export class Contract {
  /** The user's schema, unwrapped but not rewritten: what the model is shown and what is stored. */
  readonly schema: JsonObject;
  /** Unknown keywords and formats, each named once. */
  readonly notEnforced: string[];
  /** Whether a tool call gives the answer under `WRAPPER`. */
  readonly isWrapped: boolean;
  readonly #rule: Rule;
  readonly #judge: Judge;

  constructor(schema: JsonObject) {
    const compiled = withinLimits(timeLimitFor(0), () => new Compiled(schema), tooIntricate);
    this.schema = schema;
    this.notEnforced = [...compiled.notEnforced];
    this.isWrapped = !describesObjects(compiled.rule);
    this.#rule = compiled.rule;
    this.#judge = judgeOf(compiled, schema);
  }

  /** Checks a tool call's arguments, with repairs. A string is taken for arguments that the harness did not parse. */
  check(answer: unknown, wasRounded = false): Verdict {
    if (typeof answer !== "string") return this.#judge(this.#unwrapped(answer), true, wasRounded);
    const asSent = this.isWrapped && !startsAsJson(unfence(answer)) ? this.#judge(answer, false) : undefined;
    if (asSent?.ok) return asSent;
    const verdict = withinSize(answer, () => this.#read(answer, (value) => this.#judge(this.#unwrapped(value), true)));
    return noting(REPAIRS.parsed, verdict ?? this.checkText(answer));
  }

  /** Checks a final message, with repairs. Undefined for prose that gives no answer. */
  checkMessage(message: string): Verdict | undefined {
    return withinSize(message, () => this.#read(message, (value) => this.#judge(value, true)));
  }

  /** Checks the JSON in a file, with no repairs. A BOM or a code fence around it is allowed. */
  checkText(text: string): Verdict {
    return withinSize(text, () => {
      const parsed = parse(unfence(text), MAX_ANSWER_DEPTH);
      return "error" in parsed ? notJson(parsed.error) : this.#judge(parsed.value, false);
    });
  }

  #unwrapped(answer: unknown): unknown {
    return this.isWrapped && isObject(answer) && Object.keys(answer).join() === WRAPPER ? answer[WRAPPER] : answer;
  }

  #read(message: string, judge: (value: Json) => Verdict): Verdict | undefined {
    const sent = unfence(message);
    const whole = readValue(sent, judge);
    if (whole) return whole.verdict;
    const text = unfence(withoutThinking(sent));
    const rest = text === sent ? undefined : readValue(text, judge);
    const verdict = rest?.verdict ?? this.#onlyFitting(text, judge);
    if (verdict) return noting(REPAIRS.extracted, verdict);
    if (!startsAsJson(text) || (!this.isWrapped && /^\[\d+\]/.test(text))) return undefined;
    const parsed = parse(text, MAX_ANSWER_DEPTH);
    return notJson("error" in parsed ? parsed.error : "it holds more than one value");
  }

  /** Prose may quote other JSON. But another value that looks like an answer, even a broken one, leaves two readings. */
  #onlyFitting(text: string, judge: (value: Json) => Verdict): Verdict | undefined {
    const spans = spansIn(text) ?? [];
    if (spans.length > MAX_SPANS) return undefined;
    const verdicts = new Map<string, Verdict>();
    for (const span of spans) {
      const read = readValue(span.text, judge);
      if (!read && /^(\[\s*)?\{\s*(["']|\w+\s*:)/.test(span.text)) return undefined;
      if (read && this.#resemblesAnswer(read.value, read.verdict, span.standsApart)) {
        verdicts.set(canonical(read.value), read.verdict);
      }
    }
    if (verdicts.size < 2) return [...verdicts.values()][0];
    return { ok: false, faults: [`The message holds ${verdicts.size} different answers. Give one.`] };
  }

  #resemblesAnswer(value: Json, verdict: Verdict, standsApart: boolean): boolean {
    const meant = verdict.ok ? verdict.value : value;
    if (!isObject(meant)) {
      // Within a sentence, other lists may be a citation or an index.
      const isEvident = standsApart || (Array.isArray(meant) && isObject(meant[0]));
      return this.isWrapped && isEvident && (verdict.ok || typeOf(meant) === "array");
    }
    if (!namesProperties(this.#rule)) return verdict.ok && standsApart;
    return Object.keys(meant).some((key) => declares(this.#rule, key));
  }
}

/** Takes the schema as text or parsed. Throws a PluginError `invalid_schema` or `schema_too_large`. */
export function compileContract(source: string | Json): Contract {
  const contract = new Contract(readSchema(source));
  refuseHollow(contract.schema);
  return contract;
}

function readValue(text: string, judge: (value: Json) => Verdict): { value: Json; verdict: Verdict } | undefined {
  const sent = tryParseExact(text, MAX_ANSWER_DEPTH);
  const value = sent === undefined ? tryParseExact(withoutTrailingCommas(text), MAX_ANSWER_DEPTH) : sent;
  if (value === undefined) return undefined;
  const [repeated] = repeatedNames(text);
  if (repeated) {
    return { value, verdict: { ok: false, faults: [`One object gives ${quote(repeated.name)} twice. Give it once.`] } };
  }
  return { value, verdict: sent === undefined ? noting(REPAIRS.commas, judge(value)) : judge(value) };
}

function withinSize<Result>(text: string, check: () => Result): Result | Verdict {
  try {
    return text.length > MAX_ANSWER_CHARACTERS ? refusedFor("size") : check();
  } catch (error) {
    if (error instanceof ExcessError) return refusedFor(error.excess);
    throw error;
  }
}

function noting(repair: Text, verdict: Verdict): Verdict {
  return verdict.ok ? { ...verdict, repairs: [repair, ...verdict.repairs] } : verdict;
}

function notJson(cause: string): Verdict {
  return { ok: false, faults: [`The answer is not JSON: ${cause}`] };
}

function tooIntricate(): PluginError {
  return failure("schema_too_large", {
    en: "The schema is too intricate to prepare. Use fewer nested references.",
    zh: "Schema 过于复杂，无法处理。请减少嵌套引用。",
  });
}
