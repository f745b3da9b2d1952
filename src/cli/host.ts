// The `Host` of a plugin that runs as its own process: the settings file, the environment and TRIPOD_HOME.

import { join } from "node:path";
import process from "node:process";
import type { Bundle } from "../core/bundle.ts";
import { createHost } from "../core/create-host.ts";
import type { Host } from "../core/host.ts";
import type { Plugin } from "../core/plugin.ts";
import { commandLine } from "../lib/shell.ts";
import { readSettingsFile, settingsPath, tripodHome } from "./settings-file.ts";

/** `harnessId` names the harness that makes the call, where one does. */
export function standaloneHost(plugin: Plugin, bundle: Bundle, _harnessId?: string): Host {
  return createHost(plugin, {
    stored: () => readSettingsFile(plugin),
    place: () => settingsPath(plugin),
    variable: (name) => process.env[name],
    secretSources: (key, variable) => [
      [`the environment (${variable})`, process.env[variable]],
      [`the settings file ${settingsPath(plugin)}`, readSettingsFile(plugin)[key]],
    ],
    howToSet: (key, value) => `run \`${commandLine(bundle)} config set ${key}${value ? ` ${value}` : ""}\``,
    dataDir: () => join(tripodHome(), plugin.id),
  });
}
