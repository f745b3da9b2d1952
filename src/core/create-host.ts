// Makes a `Host` of the few things in which harnesses differ.

import { PluginError } from "../lib/errors.ts";
import { isCleartext } from "../lib/http/endpoint.ts";
import { isAllowed } from "../lib/permissions.ts";
import { isUnset, type SecretField } from "./fields.ts";
import type { Host, Secret } from "./host.ts";
import {
  addressKeyOf,
  KeyHeldError,
  type KeyTarget,
  type KeyTerms,
  looksLikeOwn,
  mayGo,
  targetOf,
} from "./key-rule.ts";
import type { Plugin } from "./plugin.ts";
import { resolveSettings, type StoredSettings } from "./settings.ts";

export interface HostParts
  extends Pick<Host, "dataDir" | "hasOnlyFileSettings" | "keepWording" | "models" | "harness"> {
  stored(): StoredSettings;
  /** Where the settings are, to follow "in". */
  place(): string;
  variable(name: string): string | null | undefined;
  /** Each place that may hold the secret, the first that does winning. */
  secretSources(key: string, variable: string, target: KeyTarget): SecretSource[] | Promise<SecretSource[]>;
  /** In place of "set `key` in `place`". `variable` is given for a secret. */
  howToSet?(key: string, value: string | undefined, variable: string | undefined): string | undefined;
  /** How the user lets a key go to a new address, as a clause. Without it, by setting the address and the key anew. */
  howToConfirm?(key: string, target: KeyTarget, terms: KeyTerms): string;
}

/** Without terms, the key is from the environment. */
export type SecretSource = [source: string, value?: unknown, terms?: KeyTerms];

export function createHost(plugin: Plugin, parts: HostParts): Host {
  const { stored, place, variable, secretSources, howToSet, howToConfirm, ...lent } = parts;
  function env(name: string): string | undefined {
    const value = variable(name);
    return isUnset(value) ? undefined : value?.trim();
  }
  function targetFor(key: string): KeyTarget | undefined {
    const field = plugin.fields[key];
    return field?.kind === "secret" ? targetOf(plugin.fields, field, stored(), env) : undefined;
  }
  async function release(key: string, target: KeyTarget, found: SecretSource): Promise<Secret> {
    const [secret, { address }] = [toSecret(found), target];
    if (!address) return secret;
    const givenFor = found[2]?.givenFor ?? await addressesOnRecord(lent.dataDir(), secret.value, address);
    const terms = { ...found[2], givenFor };
    const field = plugin.fields[key] as SecretField;
    // With no record, only its form tells that a stored key was left behind by an edit of the provider.
    const suitsEnvironment = target.suitsEnvironment &&
      (!terms.isStored || looksLikeOwn(field, target.variable, secret.value));
    if (mayGo(terms, target) && (givenFor || isNamedElsewhere(terms, { ...target, suitsEnvironment }))) return secret;
    const addressKey = addressKeyOf(plugin.fields, field);
    const step = howToConfirm?.(key, target, terms) ?? `set both ${addressKey} and ${key} in ${place()}`;
    if (givenFor) throw new KeyHeldError(secret.source, target, givenFor, step);
    throw new KeyHeldError(secret.source, target, undefined, `make ${lent.dataDir()} writable, or ${step}`);
  }
  return {
    ...lent,
    logins: plugin.logins,
    settings: () => resolveSettings(plugin.fields, stored(), place, env),
    async secret(key) {
      const target = targetFor(key);
      if (!target?.variable) return undefined;
      const found = (await secretSources(key, target.variable, target)).find(([, value]) => !isUnset(value));
      return found && release(key, target, found);
    },
    async hasSecret(key) {
      const target = targetFor(key);
      return !!target?.variable && (await secretSources(key, target.variable, target)).some(([, one]) => !isUnset(one));
    },
    env,
    howToSet: (key, value) =>
      howToSet?.(key, value, targetFor(key)?.variable) ?? `set ${key}${value ? ` to ${value}` : ""} in ${place()}`,
  };
}

/**
 * For a key of which nothing can be remembered, an edited address looks like the first one. So something other than the
 * settings must name the address: the provider, the environment, a confirmation, or Deno's list of allowed hosts.
 */
function isNamedElsewhere({ confirmedFor }: KeyTerms, { address = "", suitsEnvironment }: KeyTarget): boolean {
  // Plain HTTP is refused by the caller, with the better advice.
  return suitsEnvironment || !!confirmedFor?.includes(address) || !isAllowed({ name: "net" }) ||
    isCleartext(new URL(address));
}

/** A key that has no record yet was given for the address that stands beside it now. Undefined if none can be made. */
async function addressesOnRecord(dataDir: string, key: string, address: string): Promise<string[] | undefined> {
  const { recordFirstAddress, recordOf } = await import("./key-records.ts");
  const known = recordOf(dataDir, key);
  // No key goes over plain HTTP, and none is tied to an address that has to be corrected.
  if (known || isCleartext(new URL(address))) return known?.addresses;
  try {
    recordFirstAddress(dataDir, key, address);
  } catch {
    // A read-only home, as in a container, remembers nothing.
  }
  return recordOf(dataDir, key)?.addresses;
}

/** Trims a key, and refuses one that cannot go in a header before an HTTP library quotes it in an error. */
function toSecret([source, raw]: SecretSource): Secret {
  const value = typeof raw === "string" ? raw.trim() : "";
  if (/^[!-~]+$/.test(value)) return { value, source };
  throw new PluginError(
    "invalid_key",
    `The key from ${source} holds a space, a line break or a non-ASCII character. Copy it again and set it anew.`,
  );
}
