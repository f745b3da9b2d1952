// Turns whatever a host has stored into checked settings.

import { PluginError } from "../lib/errors.ts";
import { expectationOf, readField } from "./field-kinds.ts";
import { defaultOf, type Fields, holds, isBlank } from "./fields.ts";

export type StoredSettings = Record<string, unknown>;
export type Environment = (name: string) => string | undefined;

/** Fills in variables and defaults. Throws one error that names every faulty or unknown setting in `place`. */
export function resolveSettings(
  fields: Fields,
  stored: StoredSettings,
  place: () => string,
  env?: Environment,
): StoredSettings {
  const settings = valuesOf(fields, stored, env);
  const faults = Object.keys(stored)
    .filter((key) => !Object.hasOwn(fields, key))
    .map((key) => `${JSON.stringify(key.slice(0, 24))} is not a setting (there are ${Object.keys(fields).join(", ")})`);
  for (const [key, field] of Object.entries(fields)) {
    if (field.kind === "secret") delete settings[key];
    else if (!isBlank(stored[key]) && settings[key] === undefined) faults.push(`${key} ${expectationOf(field).en}`);
  }
  if (faults.length > 0) throw new PluginError("invalid_settings", `${faults.join("; ")}. Correct it in ${place()}.`);
  for (const [key, name] of Object.entries(variablesInUse(fields, stored, env))) {
    if (settings[key] !== undefined) continue;
    throw new PluginError("invalid_settings", `${name} ${expectationOf(fields[key]!).en}. Correct or unset it.`);
  }
  return settings;
}

/** What each setting amounts to, with no complaint: undefined when it is invalid, or empty with no default. */
export function valuesOf(fields: Fields, stored: StoredSettings, env?: Environment): StoredSettings {
  const variables = variablesInUse(fields, stored, env);
  return Object.fromEntries(
    Object.entries(fields).map(([key, field]) => {
      const raw = variables[key] ? env?.(variables[key]) : stored[key];
      return [key, isBlank(raw) ? defaultOf(field) : readField(field, raw)];
    }),
  );
}

/** By setting, the variable that stands in for it. */
export function variablesInUse(fields: Fields, stored: StoredSettings, env?: Environment): Record<string, string> {
  if (!env) return {};
  const values = valuesOf(fields, stored);
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, { fromEnv }]) =>
      fromEnv && isBlank(stored[key]) && holds(fromEnv.when, values) && env(fromEnv.name) ? [[key, fromEnv.name]] : []
    ),
  );
}
