// What can be told about a rule without a value: its types, its literal values and the properties that it names.
import { type Json, typeOf } from "../../../lib/json.ts";
import { LONG_NUMBER } from "./numbers.ts";
import { type Constraints, listValues, type Rule } from "./rule.ts";

const OBJECT_KEYWORDS = "properties patternProperties others required dependentRequired dependentSchemas propertyNames";

/** `rule` and the rules that always apply along with it, or with `orMayApply` those that might. */
function partsOf(rule: Rule, orMayApply = false): Constraints[] {
  const rules = new Set<Rule | undefined>([rule]);
  for (const part of rules) {
    if (typeof part !== "object") continue;
    const optional = orMayApply
      ? [part.anyOf, part.oneOf, part.then, part.else, Object.values(part.dependentSchemas ?? {})]
      : [];
    for (const next of [part.allOf, ...optional].flat()) rules.add(next);
  }
  return [...rules].filter((part) => typeof part === "object");
}

/** The first list that `own` finds in a part of `rule`, or in every branch of one of its unions. */
function gather<T>(rule: Rule, own: (part: Constraints) => T[] | undefined): T[] | undefined {
  if (rule === false) return [];
  const parts = partsOf(rule);
  const found = parts.map(own).find(Boolean);
  if (found) return found;
  for (const branches of parts.flatMap((part) => [part.anyOf, part.oneOf])) {
    const lists = branches?.map((branch) => gather(branch, own));
    if (lists?.every((list) => list !== undefined)) return [...new Set(lists.flat())];
  }
}

const ownTypes = (part: Constraints): string[] | undefined =>
  part.type ? [part.type].flat().filter((type) => type !== LONG_NUMBER) : part.enum?.map(typeOf);

/** Undefined when the rule does not say. */
export function typesOf(rule: Rule): string[] | undefined {
  return gather(rule, ownTypes);
}

export function literalsOf(rule: Rule): Json[] | undefined {
  return gather(rule, (part) => part.enum ?? (part.type === "null" ? [null] : undefined));
}

export function expectation(rule: Rule): string {
  const literals = literalsOf(rule);
  return literals?.length ? listValues(literals) : [...new Set(typesOf(rule))].join(" or ") || "a value";
}

export function propertyRule(rule: Rule, key: string): Rule {
  const owners = partsOf(rule).flatMap(({ properties }) =>
    properties && Object.hasOwn(properties, key) ? [properties] : []
  );
  return { allOf: owners.map((properties) => properties[key] ?? true) };
}

export function declares(rule: Rule, key: string): boolean {
  return partsOf(rule, true).some(({ properties = {}, patternProperties = {}, required }) =>
    Object.hasOwn(properties, key) || required?.includes(key) ||
    Object.keys(patternProperties).some((pattern) => new RegExp(pattern, "u").test(key))
  );
}

export function namesProperties(rule: Rule): boolean {
  return partsOf(rule, true).some(({ properties, required }) => Object.keys({ ...properties, ...required }).length > 0);
}

/** Whether `rule` is for objects: it says so, or has no type and speaks of properties. Null may be allowed too. */
export function describesObjects(rule: Rule): boolean {
  const speaksOfProperties = (part: Constraints): boolean => OBJECT_KEYWORDS.split(" ").some((key) => key in part);
  const types = typesOf(rule) ??
    gather(rule, (part) => ownTypes(part) ?? (speaksOfProperties(part) ? ["object"] : undefined));
  return types !== undefined && types.includes("object") && types.every((type) => type === "object" || type === "null");
}
