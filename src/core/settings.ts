// Turns whatever a host has stored into checked settings and secrets.

import { PluginError } from "../lib/errors.ts";
import { defaultOf, expectationOf, type Fields, isBlank, readField } from "./fields.ts";
import type { Secret } from "./types.ts";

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

export function secretKeyOf(fields: Fields): string | undefined {
  return Object.keys(fields).find((key) => fields[key]?.kind === "secret");
}

/** Trims a key, and refuses one that cannot go in a header before an HTTP library quotes it in an error. */
export function toSecret(raw: unknown, source: string): Secret | undefined {
  if (isBlank(raw)) return undefined;
  const value = typeof raw === "string" ? raw.trim() : "";
  if (/^[!-~]+$/.test(value)) return { value, source };
  throw new PluginError(
    "invalid_key",
    `The key from ${source} holds a space, a line break or a non-ASCII character. Copy it again and set it anew.`,
  );
}
