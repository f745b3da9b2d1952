// Turns whatever a host has stored into checked settings.

import { PluginError } from "../lib/errors.ts";
import { expectationOf, readField } from "./field-kinds.ts";
import { defaultOf, type Fields, isBlank } from "./fields.ts";

export type StoredSettings = Record<string, unknown>;

/** Fills in defaults. Throws one error that names every faulty or unknown setting in `place`. */
export function resolveSettings(fields: Fields, stored: StoredSettings, place: () => string): StoredSettings {
  const settings: StoredSettings = {};
  const faults = Object.keys(stored)
    .filter((key) => !Object.hasOwn(fields, key))
    .map((key) => `${JSON.stringify(key.slice(0, 24))} is not a setting (there are ${Object.keys(fields).join(", ")})`);
  for (const [key, field] of Object.entries(fields)) {
    if (field.kind === "secret") continue;
    const blank = isBlank(stored[key]);
    settings[key] = blank ? defaultOf(field) : readField(field, stored[key]);
    if (!blank && settings[key] === undefined) faults.push(`${key} ${expectationOf(field).en}`);
  }
  if (faults.length > 0) throw new PluginError("invalid_settings", `${faults.join("; ")}. Correct it in ${place()}.`);
  return settings;
}

/** What each setting amounts to, with no complaint: undefined when it is invalid, or empty with no default. */
export function valuesOf(fields: Fields, stored: StoredSettings): StoredSettings {
  return Object.fromEntries(
    Object.entries(fields).map((
      [key, field],
    ) => [key, isBlank(stored[key]) ? defaultOf(field) : readField(field, stored[key])]),
  );
}
