// Says why a value does not fit a rule: where, what was expected and what came.
import { CheckContext } from "typebox/schema";
import { count, describe, type Path, quote, quoteAll, showPath } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, type JsonObject, typeOf } from "../../../lib/json.ts";
import { clip } from "../../../lib/text.ts";
import { MAX_FAULTS } from "./limits.ts";
import { digitsOf } from "./numbers.ts";
import { declares, expectation, literalsOf, propertyRule, typesOf } from "./outline.ts";
import { type Constraints, fits, listValues, type Rule } from "./rule.ts";

export interface Fault {
  path: Path;
  expected: string;
  /** Undefined where a property is missing. */
  value: Json | undefined;
  /** Set when the value is of none of them. */
  types?: string[];
  /** The value is a null that a declared property cannot take. */
  mayBeDropped?: boolean;
  /** Where a missing value seems to have gone. */
  foundIn?: Path;
}
type Faults = Generator<Fault, void>;

const FORMAT_EXAMPLES = new Map([
  ["date-time", "2030-01-31T09:30:00Z"],
  ["date", "2030-01-31"],
  ["time", "09:30:00Z"],
  ["duration", "P1DT2H"],
]);
const BOUNDS = new Map<string, (limit: number) => string>([
  ["minLength", (limit) => `at least ${count(limit, "character")}`],
  ["maxLength", (limit) => `at most ${count(limit, "character")}`],
  ["minItems", (limit) => `at least ${count(limit, "item")}`],
  ["maxItems", (limit) => `at most ${count(limit, "item")}`],
  ["minProperties", (limit) => `at least ${count(limit, "property", "properties")}`],
  ["maxProperties", (limit) => `at most ${count(limit, "property", "properties")}`],
]);

/** Yields nothing for a value that fits. Lazy, so that a huge answer is explained only as far as it is read. */
export function* explain(rule: Rule, value: Json): Faults {
  if (fits(rule, value)) return;
  const faults = faultsOf(rule, value, []);
  // The verdict is typebox's, and stands even if no reason for it were found.
  yield faults.next().value ?? { path: [], expected: "a value that fits the schema", value };
  yield* faults;
}

/** One more than is ever shown, to tell whether there are more. */
export function firstFaults(faults: Iterable<Fault>): Fault[] {
  const taken: Fault[] = [];
  for (const fault of faults) if (taken.push(fault) > MAX_FAULTS) break;
  return taken;
}

export function showFaults(faults: Fault[]): string[] {
  const lines = faults.slice(0, MAX_FAULTS).map(({ path, expected, value, foundIn }) => {
    const got = typeof value === "symbol" ? clip(digitsOf(value)!) : describe(value);
    const hint = foundIn
      ? `. It is inside the text of ${showPath(foundIn)}, as tags; give it as a field of its own`
      : "";
    return `${showPath(path)}: expected ${expected}, got ${got}${hint}`;
  });
  return [...new Set(lines), ...faults.length > MAX_FAULTS ? ["There are more faults; these are the first."] : []];
}

function* faultsOf(rule: Rule, value: Json, path: Path): Faults {
  if (rule === true) return;
  if (rule === false) return yield { path, expected: "nothing here", value };
  if (rule.type && !fits({ type: rule.type }, value)) {
    return yield { path, expected: expectation(rule), value, types: typesOf(rule) };
  }
  if (rule.enum && !rule.enum.includes(value)) {
    return yield { path, expected: listValues(rule.enum), value, types: typesOf(rule) };
  }

  let isClean = true;
  for (const source of [ownFaults, propertyFaults, itemFaults, combinedFaults]) {
    for (const fault of source(rule, value, path)) {
      isClean = false;
      yield fault;
    }
  }
  // A subschema that fails evaluates nothing, so its properties would be blamed as well.
  if (isClean) yield* unevaluatedFaults(rule, value, path);
}

/** Checking is quicker than explaining. Arrays are not checked first, as each of their items is. */
function childFaults(rule: Rule, value: Json, path: Path, key: string | number): Iterable<Fault> {
  return !Array.isArray(value) && fits(rule, value) ? [] : faultsOf(rule, value, [...path, key]);
}

function* ownFaults(rule: Constraints, value: Json, path: Path): Faults {
  for (const [keyword, limit] of Object.entries(rule)) {
    const bound = BOUNDS.get(keyword);
    if (!(bound || keyword === "format") || fits({ [keyword]: limit }, value)) continue;
    const example = FORMAT_EXAMPLES.get(`${limit}`);
    const expected = bound?.(Number(limit)) ?? `format ${limit}${example ? ` (such as ${example})` : ""}`;
    const length = bound && typeof value === "string" ? ` (it has ${[...value].length})` : "";
    yield { path, expected: expected + length, value };
  }
  for (const refinement of rule["~refine"] ?? []) {
    if (refinement !== rule.others && !refinement.check(value)) {
      yield { path, expected: refinement.error(value), value };
    }
  }
}

function* propertyFaults(rule: Constraints, value: Json, path: Path): Faults {
  if (!isObject(value)) return;
  const has = (key: string): boolean => Object.hasOwn(value, key);
  const missing = (keys: string[], reason: string): Fault[] =>
    keys.filter((key) => !has(key)).map((key) => {
      return {
        path: [...path, key],
        expected: `${expectation(propertyRule(rule, key))} (${reason})`,
        value: undefined,
        foundIn: holderOfTags(value, key, path),
      };
    });
  yield* missing(rule.required ?? [], "required");
  for (const [key, keys] of Object.entries(rule.dependentRequired ?? {})) {
    if (has(key)) yield* missing(keys, `required with ${quote(key)}`);
  }
  for (const [key, dependent] of Object.entries(rule.dependentSchemas ?? {})) {
    if (has(key)) yield* faultsOf(dependent, value, path);
  }
  const { properties = {}, patternProperties = {}, propertyNames = true, others } = rule;
  for (const [key, child] of Object.entries(value)) {
    for (const { expected } of faultsOf(propertyNames, key, path)) {
      yield { path: [...path, key], expected: `another property name (${expected})`, value: key };
    }
    for (const fault of Object.hasOwn(properties, key) ? childFaults(properties[key] ?? true, child, path, key) : []) {
      yield child === null ? { ...fault, mayBeDropped: true } : fault;
    }
    for (const [pattern, childRule] of Object.entries(patternProperties)) {
      if (new RegExp(pattern, "u").test(key)) yield* childFaults(childRule, child, path, key);
    }
    if (!others?.includes(key)) continue;
    if (others.rule === false) yield { path: [...path, key], expected: others.error(value), value: child };
    else yield* childFaults(others.rule, child, path, key);
  }
}

/** A server that parses tool calls out of XML can leave one argument inside the text of another. */
function holderOfTags(value: JsonObject, key: string, path: Path): Path | undefined {
  const tags = [`<${key}>`, `name="${key}">`, `<parameter=${key}>`];
  const [holder] =
    Object.entries(value).find(([, text]) => typeof text === "string" && tags.some((tag) => text.includes(tag))) ?? [];
  return holder === undefined ? undefined : [...path, holder];
}

function* itemFaults(rule: Constraints, value: Json, path: Path): Faults {
  if (!Array.isArray(value)) return;
  for (const [index, item] of value.entries()) {
    yield* childFaults(rule.prefixItems?.[index] ?? rule.items ?? true, item, path, index);
  }
  const { contains, minContains = 1, maxContains = Infinity } = rule;
  if (contains === undefined) return;
  const found = value.filter((item) => fits(contains, item)).length;
  if (found >= minContains && found <= maxContains) return;
  const limit = found < minContains
    ? `at least ${count(minContains, "item")}`
    : `at most ${count(maxContains, "item")}`;
  yield { path, expected: `${limit} fitting the schema under "contains" (found ${found})`, value };
}

function* combinedFaults(rule: Constraints, value: Json, path: Path): Faults {
  for (const part of rule.allOf ?? []) yield* faultsOf(part, value, path);
  if (rule.if !== undefined) yield* faultsOf((fits(rule.if, value) ? rule.then : rule.else) ?? true, value, path);
  if (rule.not !== undefined && fits(rule.not, value)) yield* negatedFaults(rule.not, value, path);
  for (const branches of [rule.anyOf, rule.oneOf]) {
    if (!branches) continue;
    const fitting = branches.flatMap((branch, index) => fits(branch, value) ? [index + 1] : []);
    if (fitting.length === 0) yield* unionFaults(branches, value, path);
    if (fitting.length > 1 && branches === rule.oneOf) {
      yield { path, expected: `exactly one alternative of "oneOf" to fit (numbers ${quoteAll(fitting)} do)`, value };
    }
  }
}

function negatedFaults(negated: Rule, value: Json, path: Path): Iterable<Fault> {
  const only = (key: string): boolean => Object.keys(negated).join() === key;
  const { not = true, required = [] } = typeof negated === "object" ? negated : {};
  if (only("not")) return faultsOf(not, value, path);
  if (only("required")) {
    return [{ path, expected: `an object without ${required.map(quote).join(" or without ")}`, value }];
  }
  const expected = only("enum") || only("type") ? expectation(negated) : 'what the schema under "not" describes';
  return [{ path, expected: `anything but ${expected}`, value }];
}

function* unevaluatedFaults(rule: Constraints, value: Json, path: Path): Faults {
  const { unevaluatedItems, unevaluatedProperties, ...rest } = rule;
  const leftover = Array.isArray(value) ? unevaluatedItems : unevaluatedProperties;
  if (leftover === undefined || typeof value !== "object" || value === null) return;
  const evaluated = new CheckContext();
  fits(rest, value, evaluated);
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const isEvaluated = typeof key === "number" ? evaluated.GetIndices().has(key) : evaluated.GetKeys().has(key);
    if (!isEvaluated) yield* childFaults(leftover, child, path, key);
  }
}

/** The faults of the branch that the value evidently meant: by its type, then its tag, then its property names. */
function unionFaults(branches: Rule[], value: Json, path: Path): Iterable<Fault> {
  const union = { anyOf: branches };
  const isOfType = (type: string): boolean =>
    (type === "integer" ? "number" : type) === (digitsOf(value) ? "number" : typeOf(value));
  let meant = branches.filter((branch) => typesOf(branch)?.some(isOfType) ?? true);
  if (meant.length === 0 || literalsOf(union)) {
    return [{ path, expected: expectation(union), value, types: typesOf(union) }];
  }
  if (isObject(value) && meant.length > 1) {
    const tag = tagOf(meant, value);
    if (tag !== undefined) {
      const tags = meant.map((branch) => propertyRule(branch, tag));
      meant = meant.filter((branch) => literalsOf(propertyRule(branch, tag))?.includes(value[tag] ?? null));
      if (meant.length === 0) {
        return [{ path: [...path, tag], expected: expectation({ anyOf: tags }), value: value[tag] }];
      }
    }
    const entries = Object.entries(value);
    meant = best(
      meant,
      (branch) => entries.filter(([key, child]) => literalsOf(propertyRule(branch, key))?.includes(child)).length,
    );
    meant = best(meant, (branch) => entries.filter(([key]) => declares(branch, key)).length);
  }
  if (meant.length === 1) return faultsOf(meant[0] ?? true, value, path);

  const readings = meant.map((branch) => firstFaults(faultsOf(branch, value, path)));
  // Where branches would be repaired in different places, choosing one is a guess.
  const repairable = readings.filter((faults) => faults.every(({ types, mayBeDropped }) => types || mayBeDropped));
  const isAmbiguous = new Set(repairable.map((faults) => faults.map(({ path }) => showPath(path)).join())).size > 1;
  const closest = best(readings, (faults) => -faults.length);
  return (closest[0] ?? []).map((found) => {
    const fault = isAmbiguous ? { ...found, types: undefined, mayBeDropped: false } : found;
    const rivals = closest.map((faults) => faults.find((other) => showPath(other.path) === showPath(fault.path)));
    if (closest[0]?.length !== 1 || rivals.includes(undefined)) return fault;
    return {
      ...fault,
      expected: [...new Set(rivals.map((rival) => rival?.expected))].slice(0, MAX_FAULTS).join(" or "),
    };
  });
}

/** A property of `value` that every branch limits to literals, and not all to the same. */
function tagOf(branches: Rule[], value: JsonObject): string | undefined {
  return Object.keys(value).find((key) => {
    const literals = branches.map((branch) => literalsOf(propertyRule(branch, key)));
    return literals.every(Boolean) && new Set(literals.map((list) => JSON.stringify(list))).size > 1;
  });
}

function best<T>(items: T[], score: (item: T) => number): T[] {
  const scores = items.map(score);
  const top = Math.max(...scores);
  return items.filter((_, index) => scores[index] === top);
}
