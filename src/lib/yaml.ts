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

const DECIMAL = /^([-+]?)0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$/;

/** Each document in `text`. `numberOf` is given each decimal number, spelt as in JSON. */
export function loadYaml(text: string, maxDepth: number, numberOf: (text: string) => unknown): unknown[] {
  return loadAll(text, { schema: schemaWith(numberOf), maxDepth });
}

function schemaWith(numberOf: (text: string) => unknown): Schema {
  // The parser takes no object for a key, so a number that has become one goes by its spelling there.
  const spellings = new Map<unknown, string>();
  const nameOf = (key: unknown): unknown => spellings.get(key) ?? key;
  const tags = [intCoreTag, floatCoreTag].map((tag) =>
    defineScalarTag(tag.tagName, {
      ...tag,
      resolve(source, ...rest) {
        const number = tag.resolve(source, ...rest);
        const [, sign, whole, fraction, exponent = ""] = DECIMAL.exec(source) ?? [];
        if (typeof number !== "number" || sign === undefined) return number;
        const value = numberOf(`${sign === "-" ? "-" : ""}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent}`);
        if (typeof value === "object") spellings.set(value, source);
        return value;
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
