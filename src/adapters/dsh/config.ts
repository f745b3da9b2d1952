// The settings as DSH's schemas. They accept anything: a value that DSH refuses would stop it from starting,
// so values are checked when they are used.

import Schema from "@deepseek-ai/schemastery";
import type { Fields } from "../../host/fields.ts";

/** For the plugin's row. Volatile fields are the ones that newer DSH lets a card edit. */
export function rowSchema(fields: Fields): unknown {
  return lenient(fields, () => Schema.any().volatile());
}

/** For the settings service of older DSH. */
export function namespaceSchema(fields: Fields): unknown {
  return lenient(fields, () => Schema.any());
}

function lenient(fields: Fields, anything: () => unknown): unknown {
  const keys = Object.keys(fields).filter((key) => fields[key]?.kind !== "secret");
  return Schema.object(Object.fromEntries(keys.map((key) => [key, anything()])));
}
