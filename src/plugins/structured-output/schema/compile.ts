// Turns a schema of any draft into a rule, refusing whatever could not be enforced.
import { Has as isKnownFormat } from "typebox/format";
import { idleKeywords, isSchema, KEYWORDS, subschemas, vetKeywords } from "../../../lib/json-schema/keywords.ts";
import { type Located, References, type Resource } from "../../../lib/json-schema/references.ts";
import { describe, invalidSchema, placeOf, quote } from "../../../lib/json-schema/text.ts";
import { ExactNumber, isObject, type Json, type JsonObject } from "../../../lib/json.ts";
import { clip } from "../../../lib/text.ts";
import { MAX_SCHEMA_DEPTH } from "./limits.ts";
import { bound, digitsOf, LONG_NUMBER, multipleOf, standInFor, WHOLE } from "./numbers.ts";
import { compilePattern } from "./pattern.ts";
import type { Refinement } from "./refinement.ts";
import { type Constraints, oneOfValues, otherProperties, type Rule, UNIQUE_ITEMS } from "./rule.ts";

/** Keywords that typebox takes as they are. */
const VERBATIM = /^(type|required|dependentRequired|(min|max)(Length|Items|Contains|Properties))$/;
const DEFINITIONS = /^(\$defs|definitions)$/;

/** The dynamic anchors in force. A subschema gets a rule for each scope that it can be reached in. */
type Scope = { anchors: Map<string, Located>; rules: Map<Json, Constraints>; inner: Map<Resource, Scope> };

export class Compiled {
  readonly rule: Rule;
  readonly notEnforced: Set<string> = new Set();
  /** Names the pattern being matched, so that one which never finishes can be blamed. */
  runningPattern: string | undefined;
  readonly #references: References;
  readonly #tracksEvaluation: boolean;
  readonly #pending = new Map<Constraints, [Located, Scope]>();

  constructor(root: JsonObject | boolean) {
    this.#references = new References(root);
    this.#tracksEvaluation = JSON.stringify(root).includes('"unevaluatedProperties"');
    this.rule = this.#ruleFor(this.#references.root, { anchors: new Map(), rules: new Map(), inner: new Map() });
    // The map grows while it is read: a queue, since a chain of references can be longer than the call stack.
    for (const [rule, [located, scope]] of this.#pending) Object.assign(rule, this.#translate(located, scope));
    const cleared = new Set<Rule>();
    for (const rule of this.#pending.keys()) this.#refuseLoops(rule, [], cleared);
  }

  #ruleFor(located: Located, outer: Scope): Rule {
    const { schema, place } = located;
    if (!isSchema(schema)) {
      throw invalidSchema(
        place,
        `got ${describe(schema)}. Put a schema here, such as {"type":"string"}.`,
        `这里是 ${describe(schema)}。请改为 Schema，例如 {"type":"string"}。`,
      );
    }
    if (typeof schema === "boolean") return schema;
    const scope = enter(outer, located.resource);
    const rule = scope.rules.get(schema) ?? {};
    scope.rules.set(schema, rule);
    this.#pending.set(rule, [located, scope]);
    return rule;
  }

  #translate(located: Located, scope: Scope): Constraints {
    const { place, resource } = located;
    const schema = this.#effective(located.schema as JsonObject);
    for (const key of vetKeywords(schema, place)) this.notEnforced.add(clip(key));
    for (const key of idleKeywords(schema)) this.notEnforced.add(`${key} on type ${schema.type}`);
    const ruleOf = (child: Json, childPlace = place): Rule =>
      this.#ruleFor(this.#references.locate(child, childPlace, resource), scope);
    // Visits definitions too, so that a mistake in one is refused even before anything refers to it.
    for (const [child, childPlace] of subschemas(schema, place)) ruleOf(child, childPlace);

    const rule = applicators(schema, ruleOf);
    for (const [key, value] of Object.entries(schema)) {
      if (VERBATIM.test(key)) Object.assign(rule, { [key]: value instanceof ExactNumber ? Number(value) : value });
      if (/^\$(ref|dynamicRef|recursiveRef)$/.test(key)) {
        (rule.allOf ??= []).push(this.#ruleFor(this.#target(located, scope, key, `${value}`), scope));
      }
    }
    this.#addValueChecks(rule, schema, place);
    this.#addPropertyChecks(rule, schema, place, ruleOf);
    return schema.nullable === true ? { anyOf: [rule, { type: "null" }] } : rule;
  }

  /** Up to draft-07, `$ref` hides the keywords beside it. */
  #effective(schema: JsonObject): JsonObject {
    if (!this.#references.draft || !("$ref" in schema)) return schema;
    return Object.fromEntries(
      Object.entries(schema).filter(([key]) => {
        const hidden = KEYWORDS.has(key) && key !== "$ref" && key !== "nullable" && !DEFINITIONS.test(key);
        if (hidden) this.notEnforced.add(`${key} beside $ref`);
        return !hidden;
      }),
    );
  }

  #target(from: Located, scope: Scope, keyword: string, reference: string): Located {
    const target = this.#references.resolve(from, keyword, reference);
    const name = reference.split("#")[1] ?? "";
    const isDynamic = keyword !== "$ref" && target.resource.dynamicAnchors.get(name) === target;
    return (isDynamic && scope.anchors.get(name)) || target;
  }

  #addValueChecks(rule: Constraints, schema: JsonObject, place: string): void {
    addNumberChecks(rule, schema);
    for (const given of [schema.const === undefined ? undefined : [schema.const], schema.enum]) {
      if (!Array.isArray(given)) continue;
      const values = given.map((value) => value instanceof ExactNumber ? standInFor(value) : value);
      const isPlain = values.every((value) => value === null || !/object|symbol/.test(typeof value));
      if (rule.enum || !isPlain) refine(rule, oneOfValues(given));
      else rule.enum = values;
    }
    if (schema.uniqueItems) refine(rule, UNIQUE_ITEMS);
    if (typeof schema.pattern === "string") refine(rule, this.#matching(schema.pattern, placeOf(place, "pattern")));
    if (typeof schema.format !== "string") return;
    if (isKnownFormat(schema.format)) Object.assign(rule, { format: schema.format });
    else this.notEnforced.add(`format ${quote(schema.format)}`);
  }

  #matching(pattern: string, place: string): Refinement {
    const expression = compilePattern(pattern, place);
    return {
      check: (value) => {
        this.runningPattern = place;
        const matches = typeof value !== "string" || expression.test(value);
        this.runningPattern = undefined;
        return matches;
      },
      error: () => `a string matching ${clip(JSON.stringify(pattern), 200)}`,
    };
  }

  #addPropertyChecks(rule: Constraints, schema: JsonObject, place: string, ruleOf: (child: Json) => Rule): void {
    const patterns = Object.entries(schema.patternProperties ?? {}).map(([pattern, child]) => {
      const expression = compilePattern(pattern, placeOf(placeOf(place, "patternProperties"), pattern));
      const earlier = rule.patternProperties?.[`(?:${expression.source})`] ?? true;
      (rule.patternProperties ??= {})[`(?:${expression.source})`] = { allOf: [earlier, ruleOf(child)] };
      return expression;
    });
    if (schema.additionalProperties === undefined) return;
    rule.others = otherProperties(ruleOf(schema.additionalProperties), Object.keys(schema.properties ?? {}), patterns);
    refine(rule, rule.others);
    // Tells typebox that every property has now been evaluated.
    if (this.#tracksEvaluation) rule.unevaluatedProperties = true;
  }

  /** A loop that never steps into a property or an item would never end. */
  #refuseLoops(rule: Rule | undefined, chain: Constraints[], cleared: Set<Rule>): void {
    if (typeof rule !== "object" || cleared.has(rule)) return;
    const place = this.#pending.get(rule)?.[0].place;
    if (place && chain.includes(rule)) {
      throw invalidSchema(
        place,
        "its references lead back to it in a loop. Recur inside properties or items instead.",
        "它的引用形成了循环。请改在 properties 或 items 内递归。",
      );
    }
    if (place && chain.length > MAX_SCHEMA_DEPTH) {
      throw invalidSchema(
        place,
        `over ${MAX_SCHEMA_DEPTH} references lead here in a row. Refer to it directly.`,
        `连续超过 ${MAX_SCHEMA_DEPTH} 个引用指向这里。请直接引用它。`,
      );
    }
    const { allOf, anyOf, oneOf, not, then, dependentSchemas = {} } = rule;
    const next = [allOf, anyOf, oneOf, not, rule.if, then, rule.else, Object.values(dependentSchemas)].flat();
    for (const child of next) this.#refuseLoops(child, [...chain, rule], cleared);
    cleared.add(rule);
  }
}

function addNumberChecks(rule: Constraints, schema: JsonObject): void {
  const types = [rule.type ?? []].flat();
  if (types.includes("number") || types.includes("integer")) rule.type = [...types, LONG_NUMBER];
  if (types.includes("integer") && !types.includes("number")) refine(rule, WHOLE);
  for (const [exclusive, inclusive] of [["exclusiveMinimum", "minimum"], ["exclusiveMaximum", "maximum"]] as const) {
    // In draft-04 it is a flag on the inclusive bound.
    if (digitsOf(schema[inclusive])) {
      refine(rule, bound(schema[exclusive] === true ? exclusive : inclusive, schema[inclusive]!));
    }
    if (digitsOf(schema[exclusive])) refine(rule, bound(exclusive, schema[exclusive]!));
  }
  if (schema.multipleOf) refine(rule, multipleOf(schema.multipleOf));
}

function enter(outer: Scope, resource: Resource): Scope {
  if ([...resource.dynamicAnchors.keys()].every((name) => outer.anchors.has(name))) return outer;
  const anchors = new Map([...resource.dynamicAnchors, ...outer.anchors]);
  const scope = outer.inner.get(resource) ?? { anchors, rules: new Map(), inner: new Map() };
  outer.inner.set(resource, scope);
  return scope;
}

function refine(rule: Constraints, refinement: Refinement): void {
  (rule["~refine"] ??= []).push(refinement);
}

/** The keywords that hold subschemas, in the spelling of 2020-12. */
function applicators(schema: JsonObject, ruleOf: (child: Json) => Rule): Constraints {
  // typebox lets some subschemas share their parent's record of what was evaluated. These two give them their own:
  // one that counts for the parent if they pass, and one that never does.
  const inPlace = (child: Json): Rule => ({ allOf: [ruleOf(child)] });
  const apart = (child: Json): Rule => ({ not: { not: ruleOf(child) } });
  const rule: Constraints = {};
  const set = (key: keyof Constraints, child: Json | undefined, convert = ruleOf): void => {
    if (child === undefined) return;
    Object.assign(rule, { [key]: Array.isArray(child) ? child.map((item) => convert(item)) : convert(child) });
  };
  for (const key of ["allOf", "anyOf", "oneOf", "not", "propertyNames", "prefixItems"] as const) set(key, schema[key]);
  for (const key of ["if", "then", "else"] as const) set(key, schema[key], inPlace);
  for (const key of ["contains", "unevaluatedItems", "unevaluatedProperties"] as const) set(key, schema[key], apart);
  if (Array.isArray(schema.items)) set("prefixItems", schema.items);
  set("items", Array.isArray(schema.items) ? schema.additionalItems : schema.items);
  // Otherwise typebox takes the indices of an array for unevaluated properties.
  if (rule.unevaluatedProperties) {
    (rule.allOf ??= []).push({ if: { type: "array" }, then: { unevaluatedProperties: true } });
  }

  const mapValues = (map: JsonObject, convert: (child: Json, name: string) => Rule): Record<string, Rule> =>
    Object.fromEntries(Object.entries(map).map(([name, child]) => [name, convert(child, name)]));
  const dependency = (child: Json, name: string): Rule =>
    Array.isArray(child) ? { dependentRequired: { [name]: child as string[] } } : inPlace(child);
  if (isObject(schema.properties)) rule.properties = mapValues(tagsFirst(schema.properties), (child) => ruleOf(child));
  for (const map of [schema.dependencies, schema.dependentSchemas].filter(isObject)) {
    (rule.allOf ??= []).push({ dependentSchemas: mapValues(map, dependency) });
  }
  return rule;
}

/** A wrong branch of a recursive union must fail on its tag before it descends, or the time doubles with each level. */
function tagsFirst(properties: JsonObject): JsonObject {
  const rank = (child: Json): number => isObject(child) && ("const" in child || "enum" in child) ? 0 : 1;
  return Object.fromEntries(Object.entries(properties).sort(([, one], [, other]) => rank(one) - rank(other)));
}
