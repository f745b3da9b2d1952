// What one `config set`, `unset` or `confirm` does to the settings file. No change removes a key but its own `unset`.

import { settingsToClear } from "../core/changes.ts";
import { type Fields, isBlank, type SecretField, secretsOf } from "../core/fields.ts";
import { recordOf } from "../core/key-records.ts";
import { addressKeyOf, type KeyTarget, targetOf } from "../core/key-rule.ts";
import { type Environment, valuesOf } from "../core/settings.ts";
import { allow, entryOf, forgetRemovedKeys } from "./file-keys.ts";
import { layersOf, ownSettings, type SettingsFile, settingsIn } from "./settings-layers.ts";

export interface Scope {
  fields: Fields;
  env: Environment;
  dataDir: string;
  /** Undefined for all harnesses. */
  harnessId?: string;
}

/** Sets `key`, or with no value removes it. Returns what else the user should know. */
export function changeSetting(scope: Scope, file: SettingsFile, key: string, value: unknown): string[] {
  const { fields, harnessId } = scope;
  const before = structuredClone(file);
  const section = harnessId ? (file.for ??= {})[harnessId] ??= {} : file;
  const earlier = section[key];
  if (value === undefined) delete section[key];
  else section[key] = value;

  const notes = dropLeftovers(fields, before, file, key);
  for (const [name, field] of secretsOf(fields)) {
    const target = targetIn(scope, file, field);
    if (name === key) {
      if (value) allow(file, target, String(value));
      if (isBlank(earlier) || earlier === value) continue;
      const variable = entryOf(before, earlier)?.variable ?? target.variable;
      notes.push(`${value ? "It replaces" : "That removed"} the key that was stored for ${variable}.`);
    } else if (field.boundTo.includes(key)) {
      tieStoredKeys(scope, before, file, name, field);
      if (value && key === addressKeyOf(fields, field)) {
        allow(file, target);
        notes.push(`A key in the environment's ${target.variable} will be sent to ${target.address}.`);
      }
      const owner = entryOf(file, settingsIn(fields, file, harnessId)[name])?.variable ?? target.variable;
      if (owner === target.variable) continue;
      notes.push(`The stored ${name} is for ${owner}. It is kept but not used, and setting ${name} replaces it.`);
    }
  }
  forgetRemovedKeys(fields, file);
  const sections = Object.entries(file.for ?? {}).filter(([, own]) => Object.keys(own).length > 0);
  file.for = sections.length > 0 ? Object.fromEntries(sections) : undefined;
  return notes;
}

/** Lets the stored key of the field `name` go to the target. False when none is stored. */
export function confirmKey(scope: Scope, file: SettingsFile, name: string, target: KeyTarget): boolean {
  const key = settingsIn(scope.fields, file, scope.harnessId)[name];
  if (typeof key !== "string" || isBlank(key)) return false;
  tieStoredKeys(scope, file, file, name, scope.fields[name] as SecretField);
  allow(file, target, key);
  return true;
}

export function targetIn({ fields, env, harnessId }: Scope, file: SettingsFile, field: SecretField): KeyTarget {
  return targetOf(fields, field, settingsIn(fields, file, harnessId), env);
}

/** Drops what belonged to the earlier value of `key`, in each harness where that has changed. */
function dropLeftovers(fields: Fields, before: SettingsFile, file: SettingsFile, key: string): string[] {
  return layersOf(file).flatMap((id) => {
    const [earlier, now] = [before, file].map((state) => valuesOf(fields, settingsIn(fields, state, id))[key]);
    const section = id ? ownSettings(file, id) : file;
    return settingsToClear(fields[key], earlier, now).filter((name) => name in section).map((name) => {
      delete section[name];
      return `Dropped ${name}${id ? ` for ${id}` : ""}, which was set for the earlier ${key}.`;
    });
  });
}

/** A key that has no address yet gets the one that it was used with, else the one in force before, else the new one. */
function tieStoredKeys(scope: Scope, before: SettingsFile, file: SettingsFile, name: string, field: SecretField): void {
  for (const harnessId of layersOf(file)) {
    const key = (harnessId ? ownSettings(file, harnessId) : file)[name];
    const entry = entryOf(file, key);
    if (typeof key !== "string" || isBlank(key) || entry?.addresses.length) continue;
    const [earlier, now] = [
      targetIn({ ...scope, harnessId }, before, field),
      targetIn({ ...scope, harnessId }, file, field),
    ];
    const variable = entry?.variable ?? earlier.variable;
    const inForce = [earlier, now].find((target) => target.variable === variable && target.address)?.address;
    for (const address of recordOf(scope.dataDir, key)?.addresses ?? [inForce]) allow(file, { variable, address }, key);
  }
}
