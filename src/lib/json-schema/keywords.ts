// The keywords of draft-04 to 2020-12: the value that each takes, and which unknown words are slips for one.
import { ExactNumber, isObject, type Json, type JsonObject } from "../json.ts";
import { describe, invalidSchema, placeOf, quote } from "./text.ts";

export const TYPES: Json[] = ["object", "array", "string", "number", "integer", "boolean", "null"];

/** `holds` says where a keyword's subschemas are: its value or list of values, or the values of its map. */
type Shape = { wanted: string; accepts(value: Json): boolean; holds?: "schemas" | "map" };

export const isSchema = (value: Json | undefined): value is JsonObject | boolean =>
  typeof value === "boolean" || isObject(value);
const isText = (value: Json): boolean => typeof value === "string";
const isFlag = (value: Json): boolean => typeof value === "boolean";
const isNames = (value: Json): boolean => Array.isArray(value) && value.every(isText);
const isFilledList = (value: Json): boolean => Array.isArray(value) && value.length > 0;

const SHAPES: [string, Shape][] = [
  ["type", {
    wanted: `one of ${TYPES.join(", ")}, or a list of them`,
    accepts: (value) => isFilledList([value].flat()) && [value].flat().every((name) => TYPES.includes(name)),
  }],
  ["const", { wanted: "any value", accepts: () => true }],
  ["enum", { wanted: "a list of values", accepts: Array.isArray }],
  ["required", { wanted: 'a list of property names, beside "properties"', accepts: isNames }],
  ["minimum maximum", { wanted: "a number", accepts: Number.isFinite }],
  ["exclusiveMinimum exclusiveMaximum", {
    wanted: "a number",
    accepts: (value) => Number.isFinite(value) || isFlag(value),
  }],
  ["multipleOf", { wanted: "a number above 0", accepts: (value) => typeof value === "number" && value > 0 }],
  ["minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties", {
    wanted: "a whole number, 0 or more",
    accepts: (value) => Number.isInteger(value) && Number(value) >= 0,
  }],
  ["pattern format $ref $dynamicRef $recursiveRef", { wanted: "a string", accepts: isText }],
  ["uniqueItems nullable", { wanted: "true or false", accepts: isFlag }],
  ["dependentRequired", {
    wanted: "an object of lists of property names",
    accepts: (value) => isObject(value) && Object.values(value).every(isNames),
  }],
  [
    "additionalProperties additionalItems unevaluatedProperties unevaluatedItems propertyNames contains not if then else",
    {
      wanted: "a schema (an object, true or false)",
      accepts: isSchema,
      holds: "schemas",
    },
  ],
  ["items", { wanted: "a schema", accepts: (value) => isSchema(value) || Array.isArray(value), holds: "schemas" }],
  ["allOf anyOf oneOf prefixItems", {
    wanted: "a list of at least one schema",
    accepts: isFilledList,
    holds: "schemas",
  }],
  ["properties patternProperties dependentSchemas dependencies $defs definitions", {
    wanted: "an object of schemas",
    accepts: isObject,
    holds: "map",
  }],
];

/** The keywords that bear on a verdict. */
export const KEYWORDS: Map<string, Shape> = new Map(
  SHAPES.flatMap(([names, shape]) => names.split(" ").map((name): [string, Shape] => [name, shape])),
);

/** Keywords that ask nothing of an answer. */
const ANNOTATIONS = new Set([
  ..."$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment".split(" "),
  ..."title description default examples example deprecated readOnly writeOnly".split(" "),
]);

const ONLY_FOR = Object.entries({
  string: /^(m..Length|pattern)$/,
  number: /^(m..imum|exclusiveM..imum|multipleOf)$/,
  array: /^(items|(m..|unique|prefix)Items|contains)$/,
  object: /^(required|properties|(m..|additional|pattern)Properties)$/,
});

/** The keywords that say nothing of the schema's own type, such as `maxLength` for a list. */
export function idleKeywords(schema: JsonObject): string[] {
  if (schema.type === undefined) return [];
  const types = [schema.type].flat().map((type) => type === "integer" ? "number" : type);
  return Object.keys(schema).filter((key) => ONLY_FOR.some(([type, only]) => only.test(key) && !types.includes(type)));
}

/** Refuses a malformed or misspelt keyword of `schema`, and returns those that are merely unknown. */
export function vetKeywords(schema: JsonObject, place: string): string[] {
  return Object.entries(schema).flatMap(([key, given]) => {
    const value = given instanceof ExactNumber ? Number(given) : given;
    const shape = KEYWORDS.get(key);
    if (shape && !shape.accepts(value)) {
      throw invalidSchema(
        placeOf(place, key),
        `got ${describe(value)}. Make "${key}" ${shape.wanted}.`,
        `"${key}" 不能是 ${describe(value)}。请改为：${shape.wanted}。`,
      );
    }
    if (shape || ANNOTATIONS.has(key)) return [];
    const meant = [...KEYWORDS].find(([name, { accepts }]) => isSlip(key, name) && !(name in schema) && accepts(value));
    if (!meant) return [key];
    throw invalidSchema(
      placeOf(place, key),
      `${quote(key)} is not a keyword. Write "${meant[0]}", or start the name with "x-" if it is your own.`,
      `${quote(key)} 不是关键字。请写成 "${meant[0]}"；如果是自定义的，请以 "x-" 开头。`,
    );
  });
}

function isSlip(word: string, keyword: string): boolean {
  // A prefix is how people name an extension or switch a keyword off: x-required, dtype, _format.
  if (word.trim()[0]?.toLowerCase() !== keyword[0]) return false;
  let [typed, meant] = [word.toLowerCase().replace(/[-_ ]/g, ""), keyword.toLowerCase()];
  while (typed && typed[0] === meant[0]) [typed, meant] = [typed.slice(1), meant.slice(1)];
  while (typed && typed.at(-1) === meant.at(-1)) [typed, meant] = [typed.slice(0, -1), meant.slice(0, -1)];
  if (typed === meant || (typed.length === 2 && meant === `${typed[1]}${typed[0]}`)) return true;
  // One letter away from these lie ordinary words: cost, note, allow.
  if (/^(const|allOf|not|if|then|else|\$defs|definitions)$/.test(keyword)) return false;
  if (keyword.endsWith("ties") && typed === "y" && meant === "ies") return keyword !== "properties";
  return typed.length <= 1 && meant.length <= 1;
}

/** Each subschema directly inside `schema`, with its place. Values of the wrong kind are included, to be refused. */
export function subschemas(schema: JsonObject, place: string): [Json, string][] {
  return Object.entries(schema).flatMap(([key, value]): [Json, string][] => {
    const holds = KEYWORDS.get(key)?.holds;
    if (!holds || typeof value !== "object" || value === null) return [];
    const here = placeOf(place, key);
    if (holds === "schemas" && !Array.isArray(value)) return [[value, here]];
    const entries = Object.entries(value).filter(([, child]) => key !== "dependencies" || !isNames(child));
    return entries.map(([name, child]) => [child, placeOf(here, name)]);
  });
}
