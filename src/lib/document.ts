// The documents that users write as JSON or YAML, read as JSON whose numbers keep their digits.

import type { YAMLException } from "js-yaml";
import { ExcessError, numberOf, repeatedNames, stringifyExact, tryParseExact } from "./exact-json.ts";
import { parse, quote } from "./json-schema/text.ts";
import { type Json, unfence } from "./json.ts";
import requireYaml from "./load-yaml.cts";

const MAX_ALIASED_VALUES = 1_000_000;
/** The names under which people keep comments in JSON. */
const COMMENT = /^(\/\/|[$_]comment)$/;

export type Unparsed = { error: string; format: "JSON" | "YAML"; line?: number };

/**
 * `error` is a clause: "not JSON: …" or "not YAML: …". The file's `name` tells which it is; failing that, JSON starts
 * with a bracket. Throws an `ExcessError`.
 */
export function parseDocument(text: string, name = "", maxDepth = 128): { value: Json } | Unparsed {
  const content = unfence(text);
  if (!/\.ya?ml$/i.test(name) && (/\.json$/i.test(name) || /^[{[]/.test(content))) {
    const parsed = parse(content, maxDepth);
    if ("error" in parsed) return { error: `not JSON: ${parsed.error}`, format: "JSON" };
    for (const { name, position } of repeatedNames(content)) {
      if (COMMENT.test(name)) continue;
      return {
        error: `not JSON with one reading: ${quote(name)} is given again at position ${position}`,
        format: "JSON",
      };
    }
    return parsed;
  }
  const { loadYaml } = (requireYaml as () => typeof import("./yaml.ts"))();
  let documents: unknown[];
  try {
    // Trimming would shift the first line against the others.
    const source = content === text.trim() ? text : content;
    documents = loadYaml(source, maxDepth + 2, numberOf).filter((one) => one !== null);
  } catch (error) {
    // Not the parser's whole message, which quotes the lines around.
    const { reason, mark } = error as YAMLException;
    const line = (mark?.line ?? 0) + 1;
    return { error: `not YAML: ${reason} at line ${line}`, format: "YAML", line };
  }
  if (documents.length !== 1) return { error: `not one YAML document, but ${documents.length}`, format: "YAML" };
  const fault = faultIn(documents[0], maxDepth, { left: MAX_ALIASED_VALUES });
  // The copy makes each alias a value of its own.
  return fault ? { error: fault, format: "YAML" } : { value: tryParseExact(stringifyExact(documents[0])) as Json };
}

/** Aliases can spell a loop or billions of values in a few lines. */
function faultIn(value: unknown, depth: number, budget: { left: number }): string | undefined {
  if (--budget.left < 0) throw new ExcessError("values", MAX_ALIASED_VALUES);
  if (typeof value === "number" && !Number.isFinite(value)) return `not YAML that JSON can hold: it has ${value}`;
  if (typeof value !== "object" || value === null) return undefined;
  if (depth < 0) return "not YAML that JSON can hold: it nests too deeply, or an alias holds itself";
  for (const child of Object.values(value)) {
    const fault = faultIn(child, depth - 1, budget);
    if (fault) return fault;
  }
}
