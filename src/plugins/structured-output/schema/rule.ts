// A rule is a schema in the one dialect that typebox is given, with references replaced by the rules they name.
// This file runs rules, and supplies the checks that typebox gets wrong at the edges.
import { CheckContext, CheckSchema, Stack } from "typebox/schema";
import { quoteAll } from "../../../lib/json-schema/text.ts";
import { isObject, type Json } from "../../../lib/json.ts";
import { clip } from "../../../lib/text.ts";
import { canonicalNumber, digitsOf } from "./numbers.ts";
import type { Refinement } from "./refinement.ts";

export type OtherProperties = Refinement & { rule: Rule; includes(key: string): boolean };

export type Rule = boolean | Constraints;
export type Constraints = {
  type?: string | string[];
  enum?: Json[];
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  properties?: Record<string, Rule>;
  patternProperties?: Record<string, Rule>;
  dependentSchemas?: Record<string, Rule>;
  propertyNames?: Rule;
  /** `additionalProperties`; it is also among the refinements. */
  others?: OtherProperties;
  prefixItems?: Rule[];
  items?: Rule;
  contains?: Rule;
  minContains?: number;
  maxContains?: number;
  unevaluatedProperties?: Rule;
  unevaluatedItems?: Rule;
  allOf?: Rule[];
  anyOf?: Rule[];
  oneOf?: Rule[];
  not?: Rule;
  if?: Rule;
  then?: Rule;
  else?: Rule;
  "~refine"?: Refinement[];
};

/** Rules hold no references, so one empty scope serves them all. */
const NO_REFERENCES = Stack({}, true);

/** `context` collects the keys and indices that the rule evaluated. */
export function fits(rule: Rule, value: Json, context: CheckContext = new CheckContext()): boolean {
  return CheckSchema(NO_REFERENCES, context, rule, value);
}

/** typebox would join all names and patterns into one expression, anew for each object it meets. */
export function otherProperties(rule: Rule, names: string[], patterns: RegExp[]): OtherProperties {
  const declared = new Set(names);
  const includes = (key: string): boolean => !declared.has(key) && !patterns.some((pattern) => pattern.test(key));
  const allowed = [quoteAll(names), ...patterns.map((pattern) => `names matching ${clip(pattern.source)}`)];
  return {
    rule,
    includes,
    check: (value) => !isObject(value) || Object.keys(value).every((key) => !includes(key) || fits(rule, value[key]!)),
    error: () => `no such property (allowed: ${allowed.filter(Boolean).join(", ") || "none"})`,
  };
}

/** typebox compares hashes, which confuse `[[1],2]` with `[[1,2]]` and skip a key named `constructor`. */
export const UNIQUE_ITEMS: Refinement = {
  check: (value) => !firstDuplicate(value),
  error: (value) => `no duplicates (items ${firstDuplicate(value)?.join(" and ")} are equal)`,
};

function firstDuplicate(value: Json): [number, number] | undefined {
  if (!Array.isArray(value)) return undefined;
  const seen = new Map<string, number>();
  for (const [index, item] of value.entries()) {
    const text = canonical(item);
    const earlier = seen.get(text);
    if (earlier !== undefined) return [earlier, index];
    seen.set(text, index);
  }
}

/** For lists that hold objects or arrays: typebox takes `{"length":0}` for `[]`. */
export function oneOfValues(values: Json[]): Refinement {
  const allowed = new Set(values.map(canonical));
  return { check: (value) => allowed.has(canonical(value)), error: () => listValues(values) };
}

export function listValues(values: Json[]): string {
  return values.length === 1 ? quoteAll(values) : `one of ${quoteAll(values) || "no values"}`;
}

/** The same text for equal values. */
export function canonical(value: Json): string {
  const digits = digitsOf(value);
  if (digits !== undefined) return canonicalNumber(digits);
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key]!)}`)}}`;
}
