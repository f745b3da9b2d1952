// Lowers a JSON Schema to the subset that DSH can show and every model provider accepts.
// What the subset cannot say is left out. The result only guides the model; the original does the checking.
// llama.cpp compiles it to a grammar, and reads two things more narrowly than JSON Schema does: `{}` is any object,
// and an object with `properties` has no other members unless `additionalProperties` is true.
import { References } from "../../lib/json-schema/references.ts";
import { ExactNumber, isObject, type Json, type JsonObject, typeOf } from "../../lib/json.ts";

const MAX_CHARACTERS = 64_000;
const MAX_STEPS = 20_000;
const MAX_ALTERNATIVES = 64;
const MAX_NESTING = 32;
const MAX_OPEN_NAME_BYTES = 900;
/** Tried in turn until the result fits, so that a large schema loses its depth rather than its last properties. */
const DEPTHS = [MAX_NESTING, 8, 6, 4, 3, 2, 1];
const TYPES = ["object", "array", "string", "number", "boolean", "null"];
const NOTES = ["description", "title", "default", "examples"];
const CARRIED = [
  ...NOTES,
  ..."type nullable enum const properties required additionalProperties items allOf anyOf oneOf".split(" "),
  ..."$ref $schema $id id $anchor $defs definitions $comment".split(" "),
];

/** Stands among a value's parts for whatever was left out, which may have asked for more members. */
const LEFT_OUT = { additionalProperties: true };

/** Schemas that all apply to one value, apart from their references and combinators. */
type Parts = JsonObject[];
type Lowered = {
  type?: string;
  oneOf?: Lowered[];
  enum?: Json[];
  const?: Json;
  items?: Lowered;
  properties?: Record<string, Lowered>;
  required?: string[];
  additionalProperties?: boolean;
  description?: string;
};
type Run = { references: References; maxDepth: number; steps: number; losses: number };

/** With `wrapper`, the result is for an object that holds the value under that key. */
export function lowerSchema(schema: JsonObject, wrapper?: string): { schema: JsonObject; lossless: boolean } {
  const anyObject = { type: "object", properties: {} };
  const references = new References(schema);
  const root = wrapper ? { properties: { [wrapper]: schema }, required: [wrapper] } : schema;
  for (const maxDepth of DEPTHS) {
    const run: Run = { references, maxDepth, steps: 0, losses: 0 };
    const lowered = spellOut({ ...anyObject, ...lower(run, [{ type: "object" }, root], []) });
    if (run.steps <= MAX_STEPS && JSON.stringify(lowered).length <= MAX_CHARACTERS) {
      return { schema: lowered, lossless: run.losses === 0 };
    }
  }
  return { schema: spellOut(anyObject), lossless: false };
}

/** Says "any value" and "any object" in the ways that a grammar takes as such. */
function spellOut(node: Lowered): Lowered {
  if (Object.keys(node).length === 0) return { description: "Any JSON value." };
  const { additionalProperties, ...others } = node;
  const { oneOf, items, properties } = others;
  const members = Object.entries(properties ?? {}).map(([name, member]) => [name, spellOut(member)]);
  // llama.cpp's rule for further members lists the declared names byte by byte, unescaped, with two rules for each byte.
  const names = Object.keys(properties ?? {}).join("");
  const breaksGrammar = additionalProperties && (names.length > MAX_OPEN_NAME_BYTES || /[^ -[^-~]/.test(names));
  return {
    ...(breaksGrammar ? others : node),
    ...(oneOf && { oneOf: oneOf.map(spellOut) }),
    ...(items && { items: spellOut(items) }),
    ...(properties && { properties: Object.fromEntries(members) }),
    ...(properties && members.length === 0 && { additionalProperties: additionalProperties ?? true }),
  };
}

function lose<T>(run: Run, instead: T): T {
  run.losses++;
  return instead;
}

/** `trail` holds, for each enclosing value, the parts that led down from it. */
function lower(run: Run, schemas: Json[], trail: Parts[]): Lowered {
  const lossesBefore = run.losses;
  const choices: string[] = [];
  const alternatives = expand(run, { allOf: schemas }, [], choices);
  const leftOut = run.losses > lossesBefore ? [LEFT_OUT] : [];
  const shared = alternatives[0]?.filter((part) => alternatives.every((parts) => parts.includes(part))) ?? [];
  const branches = alternatives.flatMap((parts) => {
    const notes = notesOf(run, parts.filter((part) => !shared.includes(part)));
    return typesMeant(run, parts).flatMap((type) => lowerAs(run, type, [...parts, ...leftOut], trail) ?? [])
      .map((node) => ({ ...node, ...notes }));
  });
  const notes = notesOf(run, shared);
  // The subset's oneOf is exclusive, so branches may overlap only if they are the original's own, unchanged.
  const exact = choices.join() === "oneOf" && run.losses === lossesBefore && branches.length > 1;
  const [first] = branches;
  if (!first) return lose(run, notes);
  const node = trail.length === 0 ? merge(run, branches) : exact ? { oneOf: branches } : union(run, branches);
  if (node.description && notes.description) run.losses++;
  return { ...node, ...notes };
}

/** The ways of satisfying `schema`. Each keyword that offers a choice is added to `choices`. */
function expand(run: Run, schema: Json | undefined, chain: Parts, choices: string[]): Parts[] {
  if (typeof schema === "boolean") return schema ? [[]] : [];
  if (++run.steps > MAX_STEPS || !isObject(schema) || chain.includes(schema) || chain.length > MAX_NESTING) {
    return lose(run, [[]]);
  }
  const inner = (child: Json | undefined): Parts[] => expand(run, child, [...chain, schema], choices);
  const hidden = "$ref" in schema && run.references.draft;
  const own = hidden ? Object.fromEntries(Object.entries(schema).filter(([key]) => NOTES.includes(key))) : schema;
  if (Object.keys(schema).some((key) => !CARRIED.includes(key))) run.losses++;

  const factors = listOf(own.allOf).map(inner);
  if ("$ref" in schema) factors.push(inner(run.references.targetOf(schema)));
  for (const keyword of ["anyOf", "oneOf"].filter((keyword) => Array.isArray(own[keyword]))) {
    choices.push(keyword);
    factors.push(listOf(own[keyword]).flatMap(inner));
  }
  const alternatives = factors.reduce(
    (left, right) =>
      left.length * right.length > MAX_ALTERNATIVES
        ? lose(run, left)
        : left.flatMap((parts) => right.map((more) => [...parts, ...more])),
    [[own]],
  );
  if (schema.nullable !== true) return alternatives;
  choices.push("nullable");
  return [...alternatives, [{ type: "null" }]];
}

/** `properties` with no `type` allows any value, but its author meant an object, and a model should be told so. */
function typesMeant(run: Run, parts: Parts): string[] {
  const has = (...keywords: string[]): boolean => parts.some((part) => keywords.some((keyword) => keyword in part));
  return has("properties") && !has("type", "enum", "const") ? lose(run, ["object"]) : TYPES;
}

/** What `parts` ask of a value of one type, or undefined if they allow none. */
function lowerAs(run: Run, wanted: string, parts: Parts, trail: Parts[]): Lowered | undefined {
  const allows = (...names: string[]): boolean =>
    parts.every(({ type }) => type === undefined || names.some((name) => name === type || listOf(type).includes(name)));
  const type = allows(wanted) ? wanted : wanted === "number" && allows("number", "integer") ? "integer" : undefined;
  if (!type || run.steps > MAX_STEPS) return undefined;
  const lists = parts.flatMap((part) => [part.enum, part.const === undefined ? undefined : [part.const]]);
  const [first, ...others] = lists.filter((list) => Array.isArray(list));
  const sets = others.map((list) => new Set(list));
  run.steps += (first?.length ?? 0) / 100;
  const values = first?.filter((value) => hasType(value, type));
  if (values?.length === 0) return undefined;

  if (type === "object" || type === "array") {
    const fresh = parts.filter((part) => trail.length < run.maxDepth && !trail.some((used) => used.includes(part)));
    if (values || fresh.length < parts.length) fresh.push(lose(run, LEFT_OUT));
    return type === "object" ? lowerObject(run, fresh, trail) : lowerArray(run, fresh, trail);
  }
  const common = values?.filter((value) => sets.every((set) => set.has(value) || value instanceof ExactNumber));
  if (!common) return { type };
  if (common.length === 0) return undefined;
  if (!isShowable(run, common)) return lose(run, { type });
  return parts.some((part) => "const" in part) ? { type, const: common[0] } : { type, enum: common };
}

function lowerArray(run: Run, parts: Parts, trail: Parts[]): Lowered {
  if (parts.some((part) => Array.isArray(part.items))) run.losses++;
  const sources = parts.filter((part) => "items" in part && !Array.isArray(part.items) && !part.prefixItems);
  // Some providers refuse an array without `items`.
  if (sources.length === 0) return { type: "array", items: {} };
  return { type: "array", items: lower(run, sources.map((part) => part.items ?? true), [...trail, sources]) };
}

function lowerObject(run: Run, parts: Parts, trail: Parts[]): Lowered {
  const rest = (part: JsonObject): NonNullable<Json> =>
    part.patternProperties ? true : part.additionalProperties ?? true;
  const required = new Set(parts.flatMap((part) => listOf(part.required)).filter((name) => typeof name === "string"));
  const declared = parts.flatMap((part) => isObject(part.properties) ? Object.keys(part.properties) : []);
  const names = [...new Set([...declared, ...required])];
  const hidden = new Set(names.filter((name) => name === "$ref" || !isShowable(run, name)));
  const shown = names.filter((name) => !hidden.has(name));
  if (hidden.size > 0 || parts.some((part) => Object.keys(rest(part)).length > 0)) run.losses++;

  const node: Lowered = { type: "object" };
  const entries = shown.map((name): [string, Lowered] => {
    const schemaIn = (part: JsonObject): Json => entryOf(part.properties, name) ?? rest(part);
    const sources = parts.filter((part) => schemaIn(part) !== true);
    return [name, lower(run, sources.map(schemaIn), [...trail, sources])];
  });
  if (parts.some((part) => part.properties) || entries.length > 0) node.properties = Object.fromEntries(entries);
  if (required.size > 0) node.required = [...required].filter((name) => !hidden.has(name));
  if (hidden.size > 0) node.additionalProperties = true;
  else if (parts.some((part) => rest(part) === false)) node.additionalProperties = false;
  else if (parts.some((part) => "additionalProperties" in part)) node.additionalProperties = true;
  return node;
}

function notesOf(run: Run, parts: Parts): Lowered {
  return Object.fromEntries(NOTES.flatMap((key) => {
    const [note, ...others] = parts.map((part) => part[key]).filter((value) => value !== undefined);
    if (note === undefined) return [];
    const isText = key === "description" || key === "title";
    const shown = isText && typeof note === "string" ? note.replace(/\{(?=\{)/g, "{ ") : note;
    if (shown !== note || (key === "description" && others.some((other) => other !== note))) run.losses++;
    return isShowable(run, shown) && (!isText || typeof shown === "string") ? [[key, shown]] : lose(run, []);
  }));
}

/** A schema that accepts whatever one of `nodes` does. Branches that could overlap are merged. */
function union(run: Run, nodes: Lowered[]): Lowered {
  const branches = nodes.flatMap(branchesOf);
  const saysOnlyType = ({ type: _type, items = {}, additionalProperties = true, ...rest }: Lowered): boolean =>
    additionalProperties && Object.keys({ ...items, ...rest }).length === 0;
  const isBare = (type: string): boolean => branches.some((node) => node.type === type && saysOnlyType(node));
  if (branches.some((node) => !node.type) || TYPES.every(isBare)) {
    return branches.length === TYPES.length ? {} : lose(run, {});
  }
  const oneOf = [...new Set(branches.map(familyOf))].flatMap((family) => {
    const group = branches.filter((node) => familyOf(node) === family);
    const apart = group.every((node, index) => group.slice(0, index).every((other) => areDisjoint(run, node, other)));
    return apart ? group : [merge(run, group)];
  });
  return oneOf.length > 1 ? { oneOf } : oneOf[0] ?? {};
}

/** One schema that accepts whatever one of `nodes`, all of one family of types, does. */
function merge(run: Run, nodes: Lowered[]): Lowered {
  const [first = {}] = nodes;
  if (nodes.length === 1) return first;
  const merged: Lowered = lose(run, { type: nodes.every((node) => node.type === first.type) ? first.type : "number" });
  if (nodes.every(valuesOf)) merged.enum = [...new Set(nodes.flatMap((node) => valuesOf(node) ?? []))];
  if (nodes.every((node) => node.items)) merged.items = union(run, nodes.flatMap((node) => node.items ?? []));
  if (first.type !== "object") return merged;
  const names = [...new Set(nodes.flatMap((node) => Object.keys(node.properties ?? {})))];
  const entries = names.map((name) => [name, union(run, nodes.flatMap((node) => propertyOf(node, name) ?? []))]);
  merged.properties = Object.fromEntries(entries);
  merged.required = names.filter((name) => nodes.every((node) => node.required?.includes(name)));
  if (nodes.every((node) => node.additionalProperties === false)) merged.additionalProperties = false;
  else if (nodes.some((node) => node.additionalProperties ?? Object.keys(node.properties ?? {}).length === 0)) {
    merged.additionalProperties = true;
  }
  return merged;
}

/** True only when no value can fit both. */
function areDisjoint(run: Run, left: Lowered, right: Lowered): boolean {
  if (++run.steps > MAX_STEPS) return false;
  if (left.oneOf || right.oneOf) {
    return branchesOf(left).every((one) => branchesOf(right).every((other) => areDisjoint(run, one, other)));
  }
  if (!left.type || !right.type) return false;
  if (familyOf(left) !== familyOf(right)) return true;
  const taken = new Set(valuesOf(right));
  if (taken.size > 0 && valuesOf(left)?.every((value) => !taken.has(value))) return true;
  return [...left.required ?? [], ...right.required ?? []].some((name) => {
    const [one, other] = [propertyOf(left, name), propertyOf(right, name)];
    return !one || !other || areDisjoint(run, one, other);
  });
}

/** Long values count as steps, since references can repeat them without end. */
function isShowable(run: Run, value: Json): boolean {
  const length = isHarmless(value, 0) ? JSON.stringify(value).length : MAX_CHARACTERS;
  run.steps += length / 100;
  return length < MAX_CHARACTERS / 2;
}

/** DSH reads `{{` as a prompt variable, and refuses numbers that do not survive JSON. llama.cpp follows any `$ref` key. */
function isHarmless(value: Json, depth: number): boolean {
  if (typeof value === "string") return !value.includes("{{");
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (value instanceof ExactNumber) return false;
  if (isObject(value) && "$ref" in value) return false;
  const items = isObject(value) ? Object.entries(value).flat() : listOf(value);
  return depth < MAX_NESTING && items.every((item) => isHarmless(item, depth + 1));
}

function hasType(value: Json, type: string): boolean {
  if (type === "integer") return Number.isInteger(value instanceof ExactNumber ? Number(value) : value);
  return type === typeOf(value);
}

/** Undefined where `node` forbids the property. */
const propertyOf = (node: Lowered, name: string): Lowered | undefined =>
  entryOf(node.properties, name) as Lowered | undefined ?? (node.additionalProperties === false ? undefined : {});
const entryOf = (map: unknown, key: string): Json | undefined =>
  isObject(map) && Object.hasOwn(map, key) ? map[key] : undefined;
const listOf = (value: Json | undefined): Json[] => Array.isArray(value) ? value : [];
const branchesOf = (node: Lowered): Lowered[] => node.oneOf ?? [node];
const familyOf = (node: Lowered): string | undefined => node.type === "integer" ? "number" : node.type;
const valuesOf = (node: Lowered): Json[] | undefined => node.const === undefined ? node.enum : [node.const];
