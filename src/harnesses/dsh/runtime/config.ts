// The settings as DSH's schemas. They accept anything: a value that DSH refuses would stop it from starting,
// so values are checked when they are used.

import Schema from "@deepseek-ai/schemastery";
import type { Fields } from "../../../core/fields.ts";
import type { Notice } from "../notices.ts";

export interface Schemas {
  /** For the plugin's row. Volatile fields are the ones that DSH 0.2 lets a card edit. */
  row: unknown;
  /** For the settings service of DSH 0.1. */
  namespace: unknown;
  /** Hands the card its notices. The schema is all of a plugin's that every version passes on to the browser. */
  showOnCard(notices: Notice[]): void;
}

const made = new WeakMap<Fields, Schemas>();

/** The same each time, since DSH keeps the schema that it first read. */
export function schemasOf(fields: Fields): Schemas {
  return made.get(fields) ?? made.set(fields, create(fields)).get(fields)!;
}

function create(fields: Fields): Schemas {
  const keys = Object.keys(fields).filter((key) => fields[key]?.kind !== "secret");
  const lenient = (anything: () => unknown): Schema =>
    Schema.object(Object.fromEntries(keys.map((key) => [key, anything()])));
  const [row, namespace] = [lenient(() => Schema.any().volatile()), lenient(() => Schema.any())];
  return {
    row,
    namespace,
    showOnCard(notices) {
      // On a field, since DSH 0.2 builds the object around them anew.
      for (const { dict = {} } of [row, namespace]) Object.assign(Object.values(dict)[0]?.meta ?? {}, { notices });
    },
  };
}
