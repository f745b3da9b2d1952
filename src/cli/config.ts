// `config`, `config set <key> <value>` and `config unset <key>`

import { keysToDrop, settingsToClear } from "../core/changes.ts";
import type { Invocation, Output } from "../core/command.ts";
import { expectationOf, readField } from "../core/field-kinds.ts";
import { type Field, type Fields, isBlank, secretsOf, variableOf } from "../core/fields.ts";
import type { Plugin } from "../core/plugin.ts";
import { type StoredSettings, valuesOf } from "../core/settings.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { PluginError, UsageError } from "../lib/errors.ts";
import { readSecret } from "../lib/stdin.ts";
import { editSettingsFile, readSettingsFile, settingsPath } from "./settings-file.ts";

const NOT_READ_BY = HARNESSES.flatMap(({ title, ownSettings }) =>
  ownSettings ? `${title} does not read this file: there, use ${ownSettings}.` : []
);

export async function config(plugin: Plugin, { host, operands: [action, key, text] }: Invocation): Promise<Output> {
  if (!action) {
    host.settings();
    return { text: show(plugin) };
  }
  if (!key || !(action === "set" || (action === "unset" && text === undefined))) {
    throw new UsageError("Usage: config, config set <key> <value>, or config unset <key>.");
  }
  const field = Object.hasOwn(plugin.fields, key) ? plugin.fields[key] : undefined;
  // `unset` also takes a misspelled key out of the file.
  if (!field && !(action === "unset" && Object.hasOwn(readSettingsFile(plugin), key))) {
    throw new UsageError(`Name one of these settings: ${Object.keys(plugin.fields).join(", ")}.`);
  }
  const value = field && action === "set" ? await valueFor(key, field, text) : undefined;
  const dropped = await editSettingsFile(plugin, (stored) => change(plugin.fields, stored, key, value));
  plugin.onSettingChosen?.(key, host);
  return {
    text: [
      `${value === undefined ? "Unset" : "Saved"} ${key} in ${settingsPath(plugin)}.`,
      ...dropped.map((other) =>
        `Dropped the stored ${other}, which was set for the earlier ${key}. Set it again if needed.`
      ),
      ...NOT_READ_BY,
    ].join("\n"),
  };
}

async function valueFor(key: string, field: Field, text: string | undefined): Promise<unknown> {
  const isSecret = field.kind === "secret";
  if (isSecret && text !== undefined) {
    throw new UsageError(`${key} is read from stdin, to keep it out of the shell's history. Give no value.`);
  }
  if (!isSecret && text === undefined) {
    throw new UsageError(`Give a value for ${key}, which ${expectationOf(field).en}.`);
  }
  const value = readField(field, text ?? await readSecret(key));
  if (value === undefined) {
    throw new PluginError("invalid_settings", `${key} ${expectationOf(field).en}. Nothing was saved.`);
  }
  return value;
}

/** Sets or removes `key`, drops what belonged to its earlier value, and returns the keys dropped. */
function change(fields: Fields, stored: StoredSettings, key: string, value: unknown): string[] {
  const [before, wasChosen] = [
    valuesOf(fields, stored),
    !isBlank(stored[key]) && valuesOf(fields, stored)[key] !== undefined,
  ];
  if (value === undefined) delete stored[key];
  else stored[key] = value;
  const after = valuesOf(fields, stored);

  // Before a first choice there is no earlier one for anything to belong to.
  const cleared = wasChosen ? settingsToClear(fields[key], before[key], after[key]) : [];
  // The file has one place for a field's key, whichever variable it stands for.
  const secrets = secretsOf(fields).filter(([, field]) =>
    variableOf(field, before) !== variableOf(field, after) || keysToDrop(field, before, after).length > 0
  );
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
  return [settingsPath(plugin), ...rows, ...NOT_READ_BY].join("\n");
}

function shown(field: Field, raw: unknown): string {
  if (!isBlank(raw)) return field.kind === "secret" ? "(set)" : JSON.stringify(readField(field, raw));
  return "default" in field ? `${JSON.stringify(field.default)} (default)` : "(not set)";
}
