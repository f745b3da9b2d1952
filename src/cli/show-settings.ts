// What `config` shows of the settings: each value in force, where it comes from, and what it is for.

import { expectationOf, readField } from "../core/field-kinds.ts";
import { type Field, isBlank, variablesOf } from "../core/fields.ts";
import type { Host } from "../core/host.ts";
import { KeyHeldError } from "../core/key-rule.ts";
import type { Plugin } from "../core/plugin.ts";
import { type StoredSettings, variablesInUse } from "../core/settings.ts";
import { readSettingsFile, settingsPath } from "./settings-file.ts";
import { layersOf, ownSettings, settingsIn } from "./settings-layers.ts";

export async function describeSettings(plugin: Plugin, host: Host, harnessId: string | undefined): Promise<string[]> {
  const [settings, file] = [host.settings() as StoredSettings, readSettingsFile(plugin)];
  const stored = settingsIn(plugin.fields, file, harnessId);
  const variables = variablesInUse(plugin.fields, stored, host.env);
  const fields = Object.entries(plugin.fields).filter(([key, { shownOn }]) => shownOn !== "cards" || key in stored);
  const width = Math.max(...fields.map(([key]) => key.length));
  const lines = [settingsPath(plugin)];
  for (const [key, field] of fields) {
    const isDefault = isBlank(stored[key]) && settings[key] !== undefined;
    const origin = variables[key] ? ` (from ${variables[key]})` : isDefault ? " (default)" : "";
    const value = field.kind === "secret"
      ? await describeKey(host, key, stored[key])
      : shownValue(field, settings[key]) + origin;
    const overrides = (harnessId ? [harnessId] : layersOf(file)).filter((id) => !isBlank(ownSettings(file, id)[key]))
      .map((id) => `For ${id}: ${shownValue(field, ownSettings(file, id)[key])}`);
    lines.push(`${key.padEnd(width)}  ${value}`);
    lines.push(...[...overrides, ...explanationOf(field)].map((line) => `${" ".repeat(width)}    ${line}`));
  }
  return lines;
}

/** Undefined when it is not set. Of a key, only that it is. */
export async function valueInForce(plugin: Plugin, host: Host, key: string): Promise<unknown> {
  if (plugin.fields[key]?.kind === "secret") return await host.secret(key) && "(set)";
  return (host.settings() as StoredSettings)[key];
}

/** Never quotes a key, or a faulty value, which may be a misplaced one. */
export function shownValue(field: Field, raw: unknown): string {
  if (isBlank(raw)) return "(not set)";
  return field.kind === "secret" ? "(set)" : JSON.stringify(readField(field, raw)) ?? "(invalid)";
}

async function describeKey(host: Host, key: string, stored: unknown): Promise<string> {
  try {
    const secret = await host.secret(key);
    if (secret) return `(set) from ${secret.source}`;
    return isBlank(stored) ? "(not set)" : "(not set) The stored key is kept for another provider or harness.";
  } catch (error) {
    if (error instanceof KeyHeldError) return `(set) ${error.message}`;
    throw error;
  }
}

function explanationOf(field: Field): string[] {
  const variables = field.kind === "secret" ? variablesOf(field).join(", ") : field.fromEnv?.name;
  const options = field.kind === "choice" ? Object.entries(field.options) : [];
  const range = field.kind === "integer" && `It ${expectationOf(field).en}.`;
  return [
    [`${field.label.en}.`, field.hint?.en, range, variables && `Also from ${variables}.`].filter(Boolean).join(" "),
    ...options.map(([option, { label, hint }]) => `- ${option}: ${label.en}${hint ? `. ${hint.en}` : ""}`),
  ];
}
