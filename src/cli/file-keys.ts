// The keys in the settings file: whose they are, and which addresses they were given for.

import type { SecretSource } from "../core/create-host.ts";
import { type Fields, isBlank, type SecretField, secretsOf } from "../core/fields.ts";
import { digestOf } from "../core/key-records.ts";
import { addressKeyOf, type KeyTarget } from "../core/key-rule.ts";
import { ownSettings, type Section, sectionsOf, type SettingsFile } from "./settings-layers.ts";

type Entry = NonNullable<SettingsFile["givenFor"]>[string];

/** Undefined for a key that `config` did not store, or stored before it kept these. */
export function entryOf(file: SettingsFile, key: unknown): Entry | undefined {
  return typeof key === "string" ? file.givenFor?.[digestOf(key)] : undefined;
}

/** The key that one section holds for a variable: in the field `name`, or kept aside. */
export function keyIn(file: SettingsFile, section: Section, name: string, variable: string): unknown {
  const key = section[name];
  return !isBlank(key) && (entryOf(file, key)?.variable ?? variable) === variable ? key : section.keptKeys?.[variable];
}

/** The key stored for the target's provider, unless it was given for other harnesses' address. */
export function storedKey(
  fields: Fields,
  file: SettingsFile,
  harnessId: string | undefined,
  name: string,
  { variable, address = "" }: KeyTarget,
): [value?: SecretSource[1], terms?: SecretSource[2]] {
  const own = ownSettings(file, harnessId);
  const ownKey = keyIn(file, own, name, variable);
  const value = ownKey ?? keyIn(file, file, name, variable);
  const addresses = entryOf(file, value)?.addresses;
  const givenFor = addresses?.length ? addresses : undefined;
  const hasOwnAddress = !isBlank(own[addressKeyOf(fields, fields[name] as SecretField) ?? ""]);
  const isForOthers = hasOwnAddress && ownKey === undefined && givenFor && !givenFor.includes(address);
  return isForOthers ? [] : [value, { isStored: true, givenFor }];
}

/** Stores the target's key in the field `name`, or with no `key` removes it. No other provider's key is lost. */
export function putKey(file: SettingsFile, section: Section, name: string, target: KeyTarget, key?: string): void {
  const ownerIn = (one: Section): string => entryOf(file, one[name])?.variable ?? target.variable;
  // The field's key has one owner, so another section's copy of the new key moves aside as well.
  for (const one of key ? sectionsOf(file).filter((one) => one === section || one[name] === key) : []) {
    if (ownerIn(one) === target.variable) continue;
    (one.keptKeys ??= {})[ownerIn(one)] = String(one[name]);
    delete one[name];
  }
  if (ownerIn(section) === target.variable) delete section[name];
  delete section.keptKeys?.[target.variable];
  if (Object.keys(section.keptKeys ?? {}).length === 0) delete section.keptKeys;
  if (!key) return;
  section[name] = key;
  allow(file, target, key);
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
  const kept = sectionsOf(file)
    .flatMap((
      section,
    ) => [...secretsOf(fields).map(([name]) => section[name]), ...Object.values(section.keptKeys ?? {})])
    .map((key) => entryOf(file, key));
  const left = Object.entries(file.givenFor ?? {}).filter(([, entry]) => !entry.variable || kept.includes(entry));
  file.givenFor = left.length > 0 ? Object.fromEntries(left) : undefined;
}
