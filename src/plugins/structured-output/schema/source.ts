// Finds the schema in what the user gave: text or a parsed value, bare or inside an API's wrapper.
import { parseDocument } from "../../../lib/document.ts";
import { failure, type PluginError } from "../../../lib/errors.ts";
import { ExcessError, parseExact, stringifyExact } from "../../../lib/exact-json.ts";
import { KEYWORDS, TYPES } from "../../../lib/json-schema/keywords.ts";
import { describe, invalidSchema, placeOf, quote } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, type JsonObject } from "../../../lib/json.ts";
import { MAX_SCHEMA_CHARACTERS, MAX_SCHEMA_DEPTH, measure } from "./limits.ts";
import { syntaxError } from "./syntax-error.ts";

const WRAPPER_KEYS = ["response_format", "json_schema", "schema", "function", "parameters", "input_schema"];
/** These hold values, or the user's own data. */
const NO_FIELD = /^(x-|\$|default$|examples?$|contentSchema$)/;

/** Returns a copy, so that the caller's later edits cannot change a contract. `name` is that of its file. */
export function readSchema(source: Json, name?: string): JsonObject {
  const value = typeof source === "string" ? parseSchema(source, name) : source;
  const { excess } = measure(value, MAX_SCHEMA_CHARACTERS, MAX_SCHEMA_DEPTH);
  if (excess === "kind") {
    throw invalidSchema(
      "#",
      "the schema holds a value that JSON cannot, such as 1e999. Remove it.",
      "Schema 含有 JSON 无法表示的值，例如 1e999。请删除它。",
    );
  }
  if (excess) throw tooLarge(excess);
  if (!isObject(value)) throw noSchema(value);
  return parseExact(stringifyExact(unwrap(value))) as JsonObject;
}

/** Refuses a schema that lets everything pass, where that cannot be what its author meant. */
export function refuseHollow(schema: JsonObject): void {
  const keywords = Object.keys(schema).filter((key) => KEYWORDS.has(key) && !/^(\$defs|definitions)$/.test(key));
  const isBare = keywords.every((key) => /^(type|required|additionalProperties)$/.test(key));
  const [field] = Object.entries(schema).find(([key, value]) =>
    isBare && !KEYWORDS.has(key) && !NO_FIELD.test(key) &&
    (isObject(value)
      ? ["type", "enum", "const", "$ref", "anyOf", "oneOf", "properties"].some((keyword) => keyword in value)
      : TYPES.includes(value) && !/^(title|description|id|name)$/.test(key))
  ) ?? [];
  if (field !== undefined) {
    throw invalidSchema(
      placeOf("#", field),
      `${quote(field)} looks like a field, but constrains nothing here. Put it inside "properties".`,
      `${quote(field)} 看起来是一个字段，但在这里不起任何约束作用。请把它放进 "properties"。`,
    );
  }
  if (keywords.length === 0) throw noSchema(schema);
}

function noSchema(value: Json): PluginError {
  return invalidSchema(
    "#",
    `got ${describe(value)}, which constrains nothing. Give a schema such as {"type":"object"}.`,
    `收到的是 ${describe(value)}，它不约束任何内容。请提供 Schema，例如 {"type":"object"}。`,
  );
}

function parseSchema(text: string, name = ""): Json {
  if (text.length > MAX_SCHEMA_CHARACTERS) throw tooLarge("size");
  try {
    const parsed = parseDocument(text, name, MAX_SCHEMA_DEPTH);
    if ("value" in parsed) return parsed.value;
    throw syntaxError(text, name, parsed);
  } catch (error) {
    throw error instanceof ExcessError ? tooLarge(error.excess) : error;
  }
}

function tooLarge(excess: string): PluginError {
  return failure(
    "schema_too_large",
    excess === "depth"
      ? {
        en: `The schema nests deeper than ${MAX_SCHEMA_DEPTH} levels. Move inner parts to $defs and refer to them.`,
        zh: `Schema 的嵌套超过 ${MAX_SCHEMA_DEPTH} 层。请把内层部分移到 $defs 再引用。`,
      }
      : {
        en:
          `The schema is longer than ${MAX_SCHEMA_CHARACTERS} characters. Remove the parts that the answer does not need.`,
        zh: `Schema 超过 ${MAX_SCHEMA_CHARACTERS} 个字符。请删除回答用不到的部分。`,
      },
  );
}

function unwrap(value: JsonObject): JsonObject {
  const isWrapperTag = value.type === "json_schema" || value.type === "function";
  const constrains = Object.keys(value).some((key) => KEYWORDS.has(key) && !(key === "type" && isWrapperTag));
  const inner = WRAPPER_KEYS.map((key) => value[key]).find(isObject);
  return inner && !constrains ? unwrap(inner) : value;
}
