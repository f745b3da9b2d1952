// A user's JSON Schema as a contract: vetted once when it is set, then held against each answer.
import { PluginError } from "../../../lib/errors.ts";
import { invalidSchema, parse } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, type JsonObject, unfence } from "../../../lib/json.ts";
import { clip } from "../../../lib/text.ts";
import { Compiled } from "./compile.ts";
import { explain, firstFaults, showFaults } from "./faults.ts";
import {
  excessInText,
  MAX_ANSWER_CHARACTERS,
  MAX_ANSWER_DEPTH,
  measure,
  TIME_LIMIT_MS,
  TIME_PER_VALUE_MS,
  withinLimits,
} from "./limits.ts";
import { describesObjects } from "./outline.ts";
import { type FaultFinder, repair } from "./repair.ts";
import type { Rule } from "./rule.ts";
import { readSchema } from "./source.ts";

export {
  MAX_ANSWER_CHARACTERS,
  MAX_ANSWER_DEPTH,
  MAX_FAULTS,
  MAX_SCHEMA_CHARACTERS,
  MAX_SCHEMA_DEPTH,
} from "./limits.ts";

export type Verdict = { ok: true; value: JsonObject; repairs: string[] } | { ok: false; faults: string[] };

/** Both checks throw a PluginError `schema_too_slow` when they overrun their time. */
export interface Contract {
  /** The user's schema, unwrapped but not rewritten: what the model is shown and what is stored. */
  schema: JsonObject;
  /** Unknown keywords and formats, each named once. */
  notEnforced: string[];
  /** Checks a tool call's arguments, with repairs. A string is taken for arguments that the harness did not parse. */
  check(answer: unknown): Verdict;
  /** Checks the JSON in a file or a message, with no repairs. A BOM or a code fence around it is allowed. */
  checkText(text: string): Verdict;
}

const EXCESS_FAULTS = {
  size: `$: expected at most ${MAX_ANSWER_CHARACTERS} characters of JSON, got more`,
  depth: `$: expected at most ${MAX_ANSWER_DEPTH} levels of nesting, got more`,
  kind: "$: expected JSON, got a value that it cannot hold, such as undefined or a number out of range",
};

/** Takes the schema as text or parsed. Throws a PluginError `invalid_schema` or `schema_too_large`. */
export function compileContract(source: string | Json): Contract {
  const schema = readSchema(source);
  const compiled = withinLimits(TIME_LIMIT_MS, () => compileRoot(schema), tooIntricate);
  const faultsIn = faultFinder(compiled.rule, schema);

  const judge = (answer: unknown, mayRepair: boolean): Verdict => {
    const { values, excess } = measure(answer, MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH);
    if (excess) return { ok: false, faults: [EXCESS_FAULTS[excess]] };
    const value = answer as Json;
    const decide = (): Verdict => {
      const faults = firstFaults(faultsIn(value));
      if (faults.length === 0) return { ok: true, value: value as JsonObject, repairs: [] };
      const repaired = mayRepair && repair(compiled.rule, value, faults, faultsIn);
      return repaired ? { ok: true, ...repaired } : { ok: false, faults: showFaults(faults) };
    };
    return withinLimits(TIME_LIMIT_MS + values * TIME_PER_VALUE_MS, decide, () => tooSlow(compiled));
  };
  const judgeText = (text: string, mayRepair: boolean): Verdict => {
    const excess = excessInText(text, MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH);
    if (excess) return { ok: false, faults: [EXCESS_FAULTS[excess]] };
    const parsed = parse(unfence(text));
    if ("error" in parsed) return { ok: false, faults: [`The answer is not JSON: ${parsed.error}`] };
    const verdict = judge(parsed.value, mayRepair);
    if (!verdict.ok || !mayRepair) return verdict;
    return { ...verdict, repairs: ["Parsed the answer, which was sent as a string.", ...verdict.repairs] };
  };
  return {
    schema,
    notEnforced: [...compiled.notEnforced],
    check: (answer) => typeof answer === "string" ? judgeText(answer, true) : judge(answer, true),
    checkText: (text) => judgeText(text, false),
  };
}

function compileRoot(schema: JsonObject): Compiled {
  const compiled = new Compiled(schema);
  if (describesObjects(compiled.rule)) return compiled;
  throw invalidSchema(
    "#",
    'the root must describe an object. Give it "type":"object", or wrap it: ' +
      '{"type":"object","properties":{"result":<your schema>},"required":["result"]}',
  );
}

/** typebox finds inherited properties such as `toString`, so a schema that names one is shown objects without any. */
function faultFinder(rule: Rule, schema: JsonObject): FaultFinder {
  const text = JSON.stringify(schema);
  const namesInherited = Object.getOwnPropertyNames(Object.prototype).some((name) => text.includes(`"${name}"`));
  return (value) =>
    explain(isObject(value) ? rule : { type: "object" }, namesInherited ? withoutPrototypes(value) : value);
}

function withoutPrototypes(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  if (!isObject(value)) return value;
  const bare: JsonObject = Object.create(null);
  for (const [key, child] of Object.entries(value)) bare[key] = withoutPrototypes(child);
  return bare;
}

function tooIntricate(): PluginError {
  return new PluginError("schema_too_large", "The schema is too intricate to prepare. Use fewer nested references.");
}

function tooSlow(compiled: Compiled): PluginError {
  const place = compiled.runningPattern;
  compiled.runningPattern = undefined;
  const cause = place
    ? `The pattern at ${
      clip(place, 400)
    } did not finish on this answer. Rewrite it without nested repetition such as (a+)+.`
    : "The schema took too long on this answer. Simplify its patternProperties and its nested references and unions.";
  return new PluginError("schema_too_slow", cause);
}
