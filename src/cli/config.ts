// `config`, `config set <key> <value>` and `config unset <key>`

import { PluginError } from "../lib/errors.ts";
import { defaultOf, expectationOf, type Field, type Fields, isBlank, readField } from "../core/fields.ts";
import type { StoredSettings } from "../core/settings.ts";
import type { Plugin } from "../core/types.ts";
import { editSettingsFile, readSettingsFile, settingsPath } from "./settings-file.ts";
import { readSecret } from "../lib/stdin.ts";
import { type Invocation, type Output, usageError } from "../core/command.ts";

const NOT_FOR_DSH = "DSH does not read this file: there, use the plugin's card or its row.";

export async function config({ plugin, host, operands: [action, key, text] }: Invocation): Promise<Output> {
  if (!action) {
    host.settings();
    return { text: show(plugin) };
  }
  if (!key || !(action === "set" || (action === "unset" && text === undefined))) {
    throw usageError("Usage: config, config set <key> <value>, or config unset <key>.");
  }
  const field = Object.hasOwn(plugin.fields, key) ? plugin.fields[key] : undefined;
  // `unset` also takes a misspelled key out of the file.
  if (!field && !(action === "unset" && Object.hasOwn(readSettingsFile(plugin), key))) {
    throw usageError(`Name one of these settings: ${Object.keys(plugin.fields).join(", ")}.`);
  }
  const value = field && action === "set" ? await valueFor(key, field, text) : undefined;
  const dropped = await editSettingsFile(plugin, (stored) => change(plugin.fields, stored, key, value));
  plugin.onChosen?.(key, host);
  return {
    text: [
      `${value === undefined ? "Unset" : "Saved"} ${key} in ${settingsPath(plugin)}.`,
      ...dropped.map((other) =>
        `Dropped the stored ${other}, which was set for the earlier ${key}. Set it again if needed.`
      ),
      NOT_FOR_DSH,
    ].join("\n"),
  };
}

async function valueFor(key: string, field: Field, text: string | undefined): Promise<unknown> {
  const isSecret = field.kind === "secret";
  if (isSecret && text !== undefined) {
    throw usageError(`${key} is read from stdin, to keep it out of the shell's history. Give no value.`);
  }
  if (!isSecret && text === undefined) throw usageError(`Give a value for ${key}, which ${expectationOf(field).en}.`);
  const value = readField(field, text ?? await readSecret(key));
  if (value === undefined) {
    throw new PluginError("invalid_settings", `${key} ${expectationOf(field).en}. Nothing was saved.`);
  }
  return value;
}

/** Sets or removes `key`, drops what belonged to its earlier value, and returns the keys dropped. */
function change(fields: Fields, stored: StoredSettings, key: string, value: unknown): string[] {
  const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
  const earlier = field && readField(field, stored[key]);
  if (value === undefined) delete stored[key];
  else stored[key] = value;
  if (!field || (earlier ?? defaultOf(field)) === (value ?? defaultOf(field))) return [];

  // Before a first choice there is no earlier one for anything to belong to.
  const cleared = field.kind === "choice" && earlier !== undefined ? field.clears ?? [] : [];
  const secrets = Object.entries(fields).filter(([, other]) => other.kind === "secret" && other.boundTo.includes(key));
  const dropped = [...cleared, ...secrets.map(([name]) => name)].filter((name) => name in stored);
  for (const name of dropped) delete stored[name];
  return dropped;
}

function show(plugin: Plugin): string {
  const stored = readSettingsFile(plugin);
  const width = Math.max(...Object.keys(plugin.fields).map((key) => key.length));
  const rows = Object.entries(plugin.fields).map(([key, field]) =>
    `${key.padEnd(width)}  ${shown(field, stored[key])}`
  );
  return [settingsPath(plugin), ...rows, NOT_FOR_DSH].join("\n");
}

function shown(field: Field, raw: unknown): string {
  if (!isBlank(raw)) return field.kind === "secret" ? "(set)" : JSON.stringify(readField(field, raw));
  return "default" in field ? `${JSON.stringify(field.default)} (default)` : "(not set)";
}
