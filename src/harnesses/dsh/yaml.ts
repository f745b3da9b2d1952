// Reads DSH's own YAML files.

import { existsSync, readFileSync } from "node:fs";
import { CORE_SCHEMA, defineScalarTag, loadAll, type YAMLException } from "js-yaml";
import { isObject, type Json, type JsonObject } from "../../lib/json.ts";

/** Only DSH can evaluate `!!js`, so such a value counts as not given. */
const schema = CORE_SCHEMA.withTags(
  defineScalarTag("tag:yaml.org,2002:js", { resolve: () => null, identify: () => false }),
);

/** Undefined when there is no such file, or it is empty. */
export function readYaml(path: string): Json | undefined {
  if (!existsSync(path)) return undefined;
  const source = readFileSync(path, "utf8");
  try {
    return loadAll(source, { schema })[0] as Json | undefined;
  } catch (error) {
    // Not the parser's own message, which quotes the text and so perhaps a key.
    const line = ((error as YAMLException).mark?.line ?? 0) + 1;
    throw new Error(`${path} is not valid YAML at line ${line}. Correct it.`);
  }
}

/** The entries of a patch file: each inserts rows, or overrides the row with its id. */
export function readPatch(path: string): JsonObject[] {
  const entries = readYaml(path);
  return Array.isArray(entries) ? entries.filter(isObject) : [];
}
