// Holds one parsed answer against a compiled schema, within the limits.
import { PluginError } from "../../../lib/errors.ts";
import { fillsDouble, MAX_VALUES, mayBeRounded, stringifyExact } from "../../../lib/exact-json.ts";
import { type Path, showPath } from "../../../lib/json-schema/text.ts";
import { ExactNumber, isObject, type Json, type JsonObject } from "../../../lib/json.ts";
import type { Text } from "../../../lib/language.ts";
import { clip } from "../../../lib/text.ts";
import type { Compiled } from "./compile.ts";
import { explain, type Fault, firstFaults, showFaults } from "./faults.ts";
import { MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH, measure, timeLimitFor, withinLimits } from "./limits.ts";
import { standInFor } from "./numbers.ts";
import { describesObjects } from "./outline.ts";
import { repair } from "./repair.ts";
import type { Rule } from "./rule.ts";

export type Verdict = { ok: true; value: Json; repairs: Text[] } | { ok: false; faults: string[]; places?: Path[] };
/** `wasRounded` says that a harness has read every number as a double. */
export type Judge = (answer: unknown, mayRepair: boolean, wasRounded?: boolean) => Verdict;

const EXCESS_FAULTS = {
  size: `$: expected at most ${MAX_ANSWER_CHARACTERS} characters of JSON, got more`,
  values: `$: expected at most ${MAX_VALUES} values, got more`,
  depth: `$: expected at most ${MAX_ANSWER_DEPTH} levels of nesting, got more`,
  kind: "$: expected JSON, got a value that it cannot hold, such as undefined or a number out of range",
};
/** Inherits nothing. Objects made from it stay compact, unlike those made from null. */
const BARE = Object.create(null);

export function refusedFor(excess: keyof typeof EXCESS_FAULTS): Verdict {
  return { ok: false, faults: [EXCESS_FAULTS[excess]] };
}

export function judgeOf(compiled: Compiled, schema: JsonObject): Judge {
  const text = stringifyExact(schema);
  // typebox finds inherited properties such as `toString`, so a schema that names one is shown objects without any.
  const namesInherited = Object.getOwnPropertyNames(Object.prototype).some((name) => text.includes(`"${name}"`));
  // `properties` with no `type` allows any other value, but its author meant an object.
  const wantsObject = describesObjects(compiled.rule);
  const ruleFor = (value: Json): Rule => wantsObject && !isObject(value) ? { type: "object" } : compiled.rule;
  const faultsIn = (value: Json): Iterable<Fault> => explain(ruleFor(value), viewOf(value, namesInherited));

  return (answer, mayRepair, wasRounded = false) => {
    const { values, excess } = measure(answer, MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH);
    if (excess) return refusedFor(excess);
    const value = answer as Json;
    const rounded = roundedAt(value, wasRounded);
    if (rounded) {
      const fault = "this number is too long to have arrived with its digits. Send it as a string, in quotes.";
      return { ok: false, faults: [`${showPath(rounded)}: ${fault}`] };
    }
    const decide = (): Verdict => {
      const faults = firstFaults(faultsIn(value));
      if (faults.length === 0) return { ok: true, value, repairs: [] };
      const repaired = mayRepair && repair(compiled.rule, value, faultsIn);
      return repaired
        ? { ok: true, ...repaired }
        : { ok: false, faults: showFaults(faults), places: faults.map(({ path }) => path) };
    };
    return withinLimits(timeLimitFor(values), decide, () => tooSlow(compiled));
  };
}

/** The value as typebox must see it. Only what differs is copied. */
function viewOf(value: Json, isBare: boolean): Json {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof ExactNumber) return standInFor(value);
  const isList = Array.isArray(value);
  let view = isBare && !isList ? Object.assign(Object.create(BARE), value) : undefined;
  for (const key of isList ? value.keys() : Object.keys(value)) {
    const child = Reflect.get(value, key);
    const seen = viewOf(child, isBare);
    if (seen !== child) (view ??= isList ? [...value] : { ...value })[key] = seen;
  }
  return view ?? value;
}

/** Our parser leaves no large number plain, so one that is has been through a harness's. */
function roundedAt(value: Json, wasRounded: boolean): Path | undefined {
  if (typeof value === "number") return mayBeRounded(value) || (wasRounded && fillsDouble(value)) ? [] : undefined;
  if (!isObject(value) && !Array.isArray(value)) return undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const path = roundedAt(Reflect.get(value, key), wasRounded);
    if (path) return [key, ...path];
  }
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
