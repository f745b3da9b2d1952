// The keys in the settings file: whose they are, and which addresses they were given for.

import type { SecretSource } from "../core/create-host.ts";
import { type Fields, isBlank, type SecretField, secretsOf } from "../core/fields.ts";
import { digestOf } from "../core/key-records.ts";
import { addressKeyOf, type KeyTarget } from "../core/key-rule.ts";
import { layersOf, ownSettings, type SettingsFile, settingsIn } from "./settings-layers.ts";

type Entry = NonNullable<SettingsFile["givenFor"]>[string];

/** Undefined for a key that `config` did not store, or stored before it kept these. */
export function entryOf(file: SettingsFile, key: unknown): Entry | undefined {
  return typeof key === "string" ? file.givenFor?.[digestOf(key)] : undefined;
}

/** The stored key of the field `name`, unless it is another provider's, or was given for other harnesses' address. */
export function storedKey(
  fields: Fields,
  file: SettingsFile,
  harnessId: string | undefined,
  name: string,
  { variable, address = "" }: KeyTarget,
): [value?: SecretSource[1], terms?: SecretSource[2]] {
  const value = settingsIn(fields, file, harnessId)[name];
  const entry = entryOf(file, value);
  const own = ownSettings(file, harnessId);
  const hasOwnAddress = !isBlank(own[addressKeyOf(fields, fields[name] as SecretField) ?? ""]);
  const givenFor = entry?.addresses.length ? entry.addresses : undefined;
  const isForOthers = hasOwnAddress && isBlank(own[name]) && givenFor && !givenFor.includes(address);
  if (isForOthers || (entry && entry.variable !== variable)) return [];
  return [value, { isStored: true, givenFor }];
}

/** Adds the target's address to those of a stored key, or with no `key` to those of the variable. */
export function allow(
  file: SettingsFile,
  { variable, address }: Omit<KeyTarget, "suitsEnvironment">,
  key?: string,
): void {
  const id = key ? digestOf(key) : variable;
  const addresses = [...new Set([file.givenFor?.[id]?.addresses ?? [], address ?? []].flat())];
  (file.givenFor ??= {})[id] = { variable: key && variable, addresses };
}

export function forgetRemovedKeys(fields: Fields, file: SettingsFile): void {
  const kept = layersOf(file).flatMap((id) =>
    secretsOf(fields).map(([name]) => entryOf(file, settingsIn(fields, file, id)[name]))
  );
  const left = Object.entries(file.givenFor ?? {}).filter(([, entry]) => !entry.variable || kept.includes(entry));
  file.givenFor = left.length > 0 ? Object.fromEntries(left) : undefined;
}
