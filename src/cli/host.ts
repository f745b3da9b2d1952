// The `Host` of a plugin that runs as its own process: the settings file, the environment and TRIPOD_HOME.

import { join } from "node:path";
import process from "node:process";
import { resolveSettings, secretKeyOf, toSecret } from "../core/settings.ts";
import type { Host, Plugin } from "../core/types.ts";
import type { Bundle } from "../core/bundle.ts";
import { readSettingsFile, settingsPath, tripodHome } from "./settings-file.ts";

export function createHost(plugin: Plugin, bundle: Bundle): Host {
  const env = (name: string): string | undefined => process.env[name]?.trim() || undefined;
  return {
    settings: () => resolveSettings(plugin.fields, readSettingsFile(plugin), () => settingsPath(plugin)),
    // deno-lint-ignore require-await -- a bad key must reject, not throw
    secret: async (variable) =>
      toSecret(env(variable), `the environment (${variable})`) ??
        toSecret(
          readSettingsFile(plugin)[secretKeyOf(plugin.fields) ?? ""],
          `the settings file ${settingsPath(plugin)}`,
        ),
    env,
    dataDir: () => join(tripodHome(), plugin.id),
    howToSet: (key, value) => `run \`${commandLine(bundle)} config set ${key}${value ? ` ${value}` : ""}\``,
  };
}

/** How the user runs this very file. */
export function commandLine({ path }: Bundle): string {
  return `${process.versions.deno ? "deno run -A" : "node"} ${shellWord(path)}`;
}

export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
