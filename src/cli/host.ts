// The `Host` of a plugin that runs as its own process: the settings file, the environment and TRIPOD_HOME.

import { join } from "node:path";
import process from "node:process";
import type { Bundle } from "../core/bundle.ts";
import { createHost } from "../core/create-host.ts";
import { isBlank, type SecretField } from "../core/fields.ts";
import type { Host } from "../core/host.ts";
import { addressKeyOf } from "../core/key-rule.ts";
import type { Plugin } from "../core/plugin.ts";
import { isAllowed } from "../lib/permissions.ts";
import { commandLine, shellWord } from "../lib/shell.ts";
import { readSettingsFile, settingsPath, tripodHome } from "./settings-file.ts";
import { ownSettings, settingsIn } from "./settings-layers.ts";

/** `harnessId` names the harness that makes the call, where one does. */
export function standaloneHost(plugin: Plugin, bundle: Bundle, harnessId?: string): Host {
  const { fields } = plugin;
  // A variable that Deno's flags leave out is only optional if it stands in for a setting.
  const isHidden = (name: string): boolean =>
    Object.values(fields).some(({ fromEnv }) => fromEnv?.name === name) && !isAllowed({ name: "env", variable: name });
  /** With `--for` where a value for all harnesses would not reach this one. */
  function command(action: string, key: string, value?: string): string {
    const field = fields[key];
    const own = harnessId ? ownSettings(readSettingsFile(plugin), harnessId) : {};
    const steering = Object.values(fields).flatMap((other) =>
      other.kind === "secret" && (other === field || other.boundTo.includes(key)) ? other.boundTo : []
    );
    // Each harness's login has its own models.
    const isOwn = [key, ...steering].some((name) => !isBlank(own[name])) ||
      (field?.kind === "model" && !!plugin.logins?.[harnessId ?? ""]);
    return `run \`${commandLine(bundle)} config ${
      [action, key, value ?? [], isOwn ? `--for ${harnessId}` : []].flat().join(" ")
    }\``;
  }
  const stored = () => settingsIn(fields, readSettingsFile(plugin), harnessId);
  return createHost(plugin, {
    harness: harnessId,
    stored,
    place: () => settingsPath(plugin),
    variable: (name) => isHidden(name) ? undefined : process.env[name],
    async secretSources(key, variable, target) {
      const { storedKey } = await import("./file-keys.ts");
      const file = readSettingsFile(plugin);
      const confirmedFor = file.givenFor?.[variable]?.addresses;
      return [
        [`the environment (${variable})`, process.env[variable], { confirmedFor }],
        [`the settings file ${settingsPath(plugin)}`, ...storedKey(fields, file, harnessId, key, target)],
      ];
    },
    howToSet: (key, value) => command("set", key, value),
    howToConfirm(key, { address }, { isStored }) {
      if (isStored) {
        return `${
          command("confirm", key, shellWord(address!))
        }. \`config set ${key}\` replaces it, and \`unset\` removes it`;
      }
      const addressKey = addressKeyOf(fields, fields[key] as SecretField)!;
      return command("set", addressKey, shellWord(String(stored()[addressKey])));
    },
    dataDir: () => join(tripodHome(), plugin.id),
  });
}
