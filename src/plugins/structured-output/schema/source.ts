// Finds the schema in what the user gave: text or a parsed value, bare or inside an API's wrapper.
import { PluginError } from "../../../lib/errors.ts";
import { KEYWORDS } from "../../../lib/json-schema/keywords.ts";
import { describe, invalidSchema, parse } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, type JsonObject, unfence } from "../../../lib/json.ts";
import { excessInText, MAX_SCHEMA_CHARACTERS, MAX_SCHEMA_DEPTH, measure } from "./limits.ts";

const WRAPPER_KEYS = ["response_format", "json_schema", "schema", "function", "parameters", "input_schema"];

/** Returns a copy, so that the caller's later edits cannot change a contract. */
export function readSchema(source: Json): JsonObject {
  const value = typeof source === "string" ? parseSchema(source) : source;
  const { excess } = measure(value, MAX_SCHEMA_CHARACTERS, MAX_SCHEMA_DEPTH);
  if (excess === "kind") {
    throw invalidSchema("#", "the schema holds a value that JSON cannot, such as 1e999. Remove it.");
  }
  if (excess) throw tooLarge(excess);
  if (!isObject(value)) throw invalidSchema("#", `got ${describe(value)}. Give a schema such as {"type":"object"}.`);
  return JSON.parse(JSON.stringify(unwrap(value)));
}

function parseSchema(text: string): Json {
  const excess = excessInText(text, MAX_SCHEMA_CHARACTERS, MAX_SCHEMA_DEPTH);
  if (excess) throw tooLarge(excess);
  const parsed = parse(unfence(text));
  if ("value" in parsed) return parsed.value;
  throw new PluginError("invalid_schema", `The schema is not JSON: ${parsed.error}. Correct it and set it again.`);
}

function tooLarge(excess: "size" | "depth"): PluginError {
  return new PluginError(
    "schema_too_large",
    excess === "size"
      ? `The schema is longer than ${MAX_SCHEMA_CHARACTERS} characters. Remove the parts that the answer does not need.`
      : `The schema nests deeper than ${MAX_SCHEMA_DEPTH} levels. Move inner parts to $defs and refer to them.`,
  );
}

function unwrap(value: JsonObject): JsonObject {
  const isWrapperTag = value.type === "json_schema" || value.type === "function";
  const constrains = Object.keys(value).some((key) => KEYWORDS.has(key) && !(key === "type" && isWrapperTag));
  const inner = WRAPPER_KEYS.map((key) => value[key]).find(isObject);
  return inner && !constrains ? unwrap(inner) : value;
}
