// What one `config set`, `unset` or `confirm` does to the settings file. No change removes a key but its own `unset`.

import { settingsToClear } from "../core/changes.ts";
import { type Fields, isBlank, type SecretField, secretsOf } from "../core/fields.ts";
import { recordOf } from "../core/key-records.ts";
import { addressKeyOf, type KeyTarget, targetOf } from "../core/key-rule.ts";
import { type Environment, valuesOf } from "../core/settings.ts";
import { allow, entryOf, forgetRemovedKeys, keyIn, putKey, storedKey } from "./file-keys.ts";
import { layersOf, ownSettings, type Section, type SettingsFile, settingsIn } from "./settings-layers.ts";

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
  const section = harnessId ? (file.for ??= {})[harnessId] ??= {} : file;
  const change = fields[key]?.kind === "secret" ? changeKey : changeValue;
  const notes = change(scope, file, section, key, value);
  forgetRemovedKeys(fields, file);
  const sections = Object.entries(file.for ?? {}).filter(([, own]) => Object.keys(own).length > 0);
  file.for = sections.length > 0 ? Object.fromEntries(sections) : undefined;
  return notes;
}

function changeKey(scope: Scope, file: SettingsFile, section: Section, name: string, key: unknown): string[] {
  const target = targetIn(scope, file, scope.fields[name] as SecretField);
  const earlier = keyIn(file, section, name, target.variable);
  putKey(file, section, name, target, key ? String(key) : undefined);
  const others = [key ? [] : entryOf(file, section[name])?.variable ?? [], Object.keys(section.keptKeys ?? {})].flat();
  const isGone = earlier !== undefined && earlier !== key;
  return [
    ...isGone ? [`${key ? "It replaces" : "That removed"} the key that was stored for ${target.variable}.`] : [],
    ...others.map((variable) => `The key that was stored for ${variable} is kept for its provider.`),
  ];
}

function changeValue(scope: Scope, file: SettingsFile, section: Section, key: string, value: unknown): string[] {
  const { fields, harnessId } = scope;
  const before = structuredClone(file);
  if (value === undefined) delete section[key];
  else section[key] = value;

  const notes = dropLeftovers(fields, before, file, key);
  for (const [name, field] of secretsOf(fields).filter(([, { boundTo }]) => boundTo.includes(key))) {
    const [earlier, target] = [targetIn(scope, before, field), targetIn(scope, file, field)];
    tieStoredKeys(scope, before, file, name, field);
    if (value && key === addressKeyOf(fields, field)) {
      allow(file, target);
      notes.push(`A key in the environment's ${target.variable} will be sent to ${target.address}.`);
    }
    if (earlier.variable !== target.variable && storedKey(fields, file, harnessId, name, earlier)[0]) {
      notes.push(`The stored ${name} is for ${earlier.variable}. It is kept, and used again when you go back.`);
    }
  }
  return notes;
}

/** Lets the stored key of the field `name` go to the target. False when none is stored. */
export function confirmKey(scope: Scope, file: SettingsFile, name: string, target: KeyTarget): boolean {
  const key = keyIn(file, ownSettings(file, scope.harnessId), name, target.variable) ??
    keyIn(file, file, name, target.variable);
  if (typeof key !== "string") return false;
  tieStoredKeys(scope, file, file, name, scope.fields[name] as SecretField);
  allow(file, { ...target, variable: entryOf(file, key)?.variable ?? target.variable }, key);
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
