// Makes a `Host` of the few things in which harnesses differ.

import { PluginError } from "../lib/errors.ts";
import { isBlank, secretsOf, variableOf } from "./fields.ts";
import type { Host, Secret } from "./host.ts";
import type { Plugin } from "./plugin.ts";
import { resolveSettings, type StoredSettings, valuesOf } from "./settings.ts";

export interface HostParts extends Pick<Host, "dataDir" | "hasOnlyFileSettings" | "models"> {
  stored(): StoredSettings;
  /** Where the settings are, to follow "in". */
  place(): string;
  variable(name: string): string | null | undefined;
  /** Each place that may hold the secret, the first that does winning. */
  secretSources(key: string, variable: string): SecretSource[] | Promise<SecretSource[]>;
  /** In place of "set `key` in `place`". `variable` is given for a secret. */
  howToSet?(key: string, value: string | undefined, variable: string | undefined): string | undefined;
}

export type SecretSource = [source: string, value: unknown];

export function createHost(plugin: Plugin, parts: HostParts): Host {
  const { stored, place, variable, secretSources, howToSet, ...lent } = parts;
  function variableFor(key: string): string | undefined {
    const field = secretsOf(plugin.fields).find(([name]) => name === key)?.[1];
    return field && variableOf(field, valuesOf(plugin.fields, stored()));
  }
  return {
    ...lent,
    settings: () => resolveSettings(plugin.fields, stored(), place),
    async secret(key) {
      const name = variableFor(key);
      const found = name && (await secretSources(key, name)).find(([, value]) => !isBlank(value));
      return found ? toSecret(found) : undefined;
    },
    env: (name) => variable(name)?.trim() || undefined,
    howToSet: (key, value) =>
      howToSet?.(key, value, variableFor(key)) ?? `set ${key}${value ? ` to ${value}` : ""} in ${place()}`,
  };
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
