// Looking into another program's JSON, where whatever is missing or of another type counts as empty.

import { isObject, type Json, type JsonObject } from "./json.ts";

export function objectAt(value: unknown, ...keys: string[]): JsonObject {
  const found = valueAt(value, keys);
  return isObject(found) ? found : {};
}

export function listAt(value: unknown, ...keys: string[]): Json[] {
  const found = valueAt(value, keys);
  return Array.isArray(found) ? found : [];
}

function valueAt(value: unknown, keys: string[]): unknown {
  return keys.reduce((outer, key) => isObject(outer) ? outer[key] : undefined, value);
}
