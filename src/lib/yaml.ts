// YAML as users write it: the core schema, with merge keys.

import { CORE_SCHEMA, defineScalarTag, floatCoreTag, intCoreTag, loadAll, mergeTag, type Schema } from "js-yaml";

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
  return CORE_SCHEMA.withTags(mergeTag, ...tags);
}
