// `config`, and its `get`, `set`, `unset` and `confirm`.

import type { Invocation, Output } from "../core/command.ts";
import { expectationOf, readField } from "../core/field-kinds.ts";
import { type Field, isBlank, secretsOf } from "../core/fields.ts";
import type { Host } from "../core/host.ts";
import { addressOf, KeyHeldError } from "../core/key-rule.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { PluginError, UsageError } from "../lib/errors.ts";
import { readSecret } from "../lib/stdin.ts";
import { changeSetting, confirmKey, type Scope, targetIn } from "./change-settings.ts";
import { standaloneHost } from "./host.ts";
import { editSettingsFile, readSettingsFile, settingsPath } from "./settings-file.ts";
import { layersOf, ownSettings, type SettingsFile, settingsIn } from "./settings-layers.ts";
import { describeSettings, shownValue, valueInForce } from "./show-settings.ts";

const USAGE = "Usage: config, config get <key>, config set <key> <value>, config unset <key>, " +
  "or config confirm <key> [url].";

export async function config(plugin: Plugin, { bundle, operands, options }: Invocation): Promise<Output> {
  const [action, key, text] = operands;
  const harnessId = checkedHarness(options.for);
  const host = standaloneHost(plugin, bundle, harnessId);
  const scope = { fields: plugin.fields, env: host.env, dataDir: host.dataDir(), harnessId };
  if (!action) return reply(await describeSettings(plugin, host, harnessId));

  const takesText = action === "set" || action === "confirm";
  if (!key || !(takesText || (["get", "unset"].includes(action) && text === undefined))) throw new UsageError(USAGE);
  const field = Object.hasOwn(plugin.fields, key) ? plugin.fields[key] : undefined;
  const seen = readSettingsFile(plugin);
  // `unset` also takes a misspelled key out of the file.
  if (!field && !(action === "unset" && Object.hasOwn(settingsIn(plugin.fields, seen, harnessId), key))) {
    throw new UsageError(`Name one of these settings: ${Object.keys(plugin.fields).join(", ")}.`);
  }
  if (action === "get") {
    const value = await valueInForce(plugin, host, key);
    return { text: String(value ?? ""), failed: value === undefined };
  }
  if (action === "confirm") return reply([await confirm(plugin, scope, key, text)]);

  const value = field && action === "set" ? await valueFor(key, field, text) : undefined;
  const notes = await editSettingsFile(plugin, (file) => {
    refuseIfChanged(scope, seen, file, key);
    return changeSetting(scope, file, key, value);
  });
  const file = readSettingsFile(plugin);
  const overriding = harnessId ? [] : layersOf(file).filter((id) => !isBlank(ownSettings(file, id)[key]));
  for (const id of harnessId ? [harnessId] : layersOf(file).filter((id) => !overriding.includes(id))) {
    plugin.onSettingChosen?.(key, standaloneHost(plugin, bundle, id));
  }
  const earlier = (harnessId ? ownSettings(seen, harnessId) : seen)[key];
  const wasOther = field && field.kind !== "secret" && !isBlank(earlier) && String(earlier) !== String(value);
  return reply([
    `${value === undefined ? "Unset" : "Saved"} ${key}${harnessId ? ` for ${harnessId}` : ""} in ${
      settingsPath(plugin)
    }.`,
    ...wasOther ? [`It was ${shownValue(field, earlier)}.`] : [],
    ...notes,
    ...overriding.map((id) => `${id} keeps its own ${key}. To change that one, add --for ${id}.`),
    ...await heldKeys(plugin, host, key),
  ]);
}

function reply(lines: string[]): Output {
  const notReadBy = HARNESSES.filter((harness) => harness.ownSettings && harness.isPresent?.())
    .map((harness) => `${harness.title} does not read this file: there, use ${harness.ownSettings}.`);
  return { text: [...lines, ...notReadBy].join("\n") };
}

/** Only a harness that can be told from its requests can have values of its own. */
function checkedHarness(id: unknown): string | undefined {
  const ids = HARNESSES.filter(({ dialect, installer, ownSettings }) => dialect || (installer && !ownSettings)).map((
    { id },
  ) => id);
  if (id === undefined || ids.includes(id as string)) return id as string | undefined;
  throw new UsageError(`--for takes one of these harnesses: ${ids.join(", ")}.`);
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

/** Typing a key takes time, in which another process may store one, or change where it would go. */
function refuseIfChanged({ fields, harnessId }: Scope, seen: SettingsFile, file: SettingsFile, key: string): void {
  const [before, now] = [settingsIn(fields, seen, harnessId), settingsIn(fields, file, harnessId)];
  const field = fields[key];
  const changed = [key, ...field?.kind === "secret" ? field.boundTo : []]
    .find((name) => JSON.stringify(before[name]) !== JSON.stringify(now[name]));
  if (!field || !changed) return;
  throw new PluginError(
    "changed_elsewhere",
    `Another process has just changed ${changed}, which is now ${shownValue(fields[changed]!, now[changed])}. ` +
      "Nothing was saved. To go on all the same, run the command again.",
  );
}

async function confirm(plugin: Plugin, scope: Scope, key: string, url: string | undefined): Promise<string> {
  const field = plugin.fields[key];
  if (field?.kind !== "secret") throw new UsageError(`${key} is not a key, so there is nothing to confirm.`);
  return await editSettingsFile(plugin, (file) => {
    const inForce = targetIn(scope, file, field);
    const target = { ...inForce, address: url === undefined ? inForce.address : addressOf(url) };
    if (!target.address?.startsWith("http")) throw new UsageError(`Give the http(s) URL that ${key} may go to.`);
    if (confirmKey(scope, file, key, target)) return `The stored ${key} may now be sent to ${target.address}.`;
    throw new PluginError(
      "no_key",
      `No ${key} is stored. A key in the environment is confirmed by setting the address.`,
    );
  });
}

/** Says now what the next request would be refused for. Other faults are for that request to report. */
async function heldKeys(plugin: Plugin, host: Host, changed: string): Promise<string[]> {
  const moved = secretsOf(plugin.fields).filter(([, { boundTo }]) => boundTo.includes(changed));
  const outcomes = await Promise.all(moved.map(([name]) => host.secret(name).catch((error: unknown) => error)));
  return outcomes.flatMap((outcome) => outcome instanceof KeyHeldError ? outcome.message : []);
}
