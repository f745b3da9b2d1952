// YAML as users write it: the core schema, with merge keys.

import {
  CORE_SCHEMA,
  defineMappingTag,
  defineScalarTag,
  floatCoreTag,
  intCoreTag,
  loadAll,
  mapTag,
  mergeTag,
  type Schema,
} from "js-yaml";
import { ExactNumber } from "./json.ts";

const DECIMAL = /^([-+]?)0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$/;

/** Each document in `text`. `numberOf` is given each decimal number, spelt as in JSON. */
export function loadYaml(text: string, maxDepth: number, numberOf: (text: string) => unknown): unknown[] {
  return loadAll(text, { schema: schemaWith(numberOf), maxDepth });
}

function schemaWith(numberOf: (text: string) => unknown): Schema {
  const tags = [intCoreTag, floatCoreTag].map((tag) =>
    defineScalarTag(tag.tagName, {
      ...tag,
      resolve(source, ...rest) {
        const number = tag.resolve(source, ...rest);
        const [, sign, whole, fraction, exponent = ""] = DECIMAL.exec(source) ?? [];
        if (typeof number !== "number" || sign === undefined) return number;
        return numberOf(`${sign === "-" ? "-" : ""}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent}`);
      },
    })
  );
  const map = defineMappingTag(mapTag.tagName, {
    ...mapTag,
    addPair: (container, key, value) => mapTag.addPair(container, nameOf(key), value),
    has: (container, key) => mapTag.has(container, nameOf(key)),
  });
  return CORE_SCHEMA.withTags(mergeTag, map, ...tags);
}

/** The parser takes no object for a key. */
function nameOf(key: unknown): unknown {
  return key instanceof ExactNumber ? key.text : key;
}
