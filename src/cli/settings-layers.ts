// The settings file's shape: values for all harnesses, values for one, and the addresses that keys were given for.

import { settingsToClear } from "../core/changes.ts";
import { type Fields, isBlank } from "../core/fields.ts";
import { type StoredSettings, valuesOf } from "../core/settings.ts";

/** The values for all harnesses, or for one. */
export interface Section extends StoredSettings {
  /** By variable: the keys of other providers than the one whose key was stored last. */
  keptKeys?: Record<string, string>;
}

export interface SettingsFile extends Section {
  /** By harness. */
  for?: Record<string, Section>;
  /** By a stored key's digest, with the variable that it stands for; or by the name of a variable of the environment. */
  givenFor?: Record<string, { variable?: string; addresses: string[] }>;
}

/** The settings that hold in a harness, or without one those for all. */
export function settingsIn(fields: Fields, file: SettingsFile, harnessId?: string): StoredSettings {
  const { for: _sections, givenFor: _addresses, keptKeys: _keys, ...shared } = file;
  const own = Object.entries(ownSettings(file, harnessId))
    .filter(([key, value]) => key !== "keptKeys" && !isBlank(value));
  const [before, after] = [valuesOf(fields, shared), valuesOf(fields, Object.fromEntries(own))];
  // A harness with a provider of its own does not take the address of everyone else's.
  const cleared = own.flatMap(([key]) => settingsToClear(fields[key], before[key], after[key]));
  return Object.fromEntries([...Object.entries(shared).filter(([key]) => !cleared.includes(key)), ...own]);
}

/** What was set for that harness alone. */
export function ownSettings(file: SettingsFile, harnessId: string | undefined): Section {
  return (harnessId && file.for?.[harnessId]) || {};
}

export function sectionsOf(file: SettingsFile): Section[] {
  return [file, ...Object.values(file.for ?? {})];
}

/** Undefined, which stands for all harnesses, and then each one that has values of its own. */
export function layersOf(file: SettingsFile): (string | undefined)[] {
  return [undefined, ...Object.keys(file.for ?? {})];
}
