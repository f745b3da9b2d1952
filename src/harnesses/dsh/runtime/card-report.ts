// What a card says of the saved set-up: the plugin's own lines, and where its values and keys come from.

import { now } from "../../../lib/clock.ts";
import { causeOf } from "../../../core/causes.ts";
import { faultOf } from "../../../core/field-kinds.ts";
import { isBlank, secretsOf } from "../../../core/fields.ts";
import type { Host } from "../../../core/host.ts";
import { targetOf } from "../../../core/key-rule.ts";
import type { Plugin } from "../../../core/plugin.ts";
import { type StoredSettings, valuesOf, variablesInUse } from "../../../core/settings.ts";
import { fact, type SetupLine } from "../../../core/setup-report.ts";
import { withDeadline } from "../../../lib/abort.ts";
import { PluginError } from "../../../lib/errors.ts";
import type { Text } from "../../../lib/language.ts";
import { findCredential } from "./credentials.ts";
import { originOf } from "./host.ts";
import type { Context } from "./services.ts";

const TEST_LIMIT_MS = 90_000;

export async function reportOf(plugin: Plugin, ctx: Context, host: Host, stored: StoredSettings): Promise<SetupLine[]> {
  const { fields } = plugin;
  const lineOf = (label: Text, origin: Text): SetupLine =>
    fact(`${label.en}: ${origin.en}`, `${label.zh}：${origin.zh}`);
  const lines = Object.entries(variablesInUse(fields, stored, host.env))
    .map(([key, name]) => lineOf(fields[key]!.label, originOf({ name, isStored: false })));
  for (const [, field] of secretsOf(fields)) {
    const { variable, address } = targetOf(fields, field, stored, host.env);
    const found = address && await findCredential(ctx, variable);
    if (found) lines.push(lineOf(field.label, originOf(found)));
  }
  return [...await ownLines(plugin, host, stored), ...lines];
}

/** Gives the milliseconds that the answer took. A set-up that is known not to work sends nothing. */
export async function test(plugin: Plugin, host: Host, stored: StoredSettings): Promise<number> {
  const fault = (await ownLines(plugin, host, stored)).find(({ level }) => level === "fault" || level === "off")?.text;
  if (fault) throw new PluginError("not_configured", fault.en, fault);
  const started = now();
  await withDeadline(new AbortController().signal, TEST_LIMIT_MS, (signal) => plugin.checkOnline!(host, signal))
    .catch((error) => {
      const cause = causeOf(error);
      throw new PluginError("test_failed", cause.en, cause);
    });
  return Math.round(now() - started);
}

async function ownLines(plugin: Plugin, host: Host, stored: StoredSettings): Promise<SetupLine[]> {
  const invalid = invalidSettings(plugin, host, stored);
  if (invalid.length > 0) return invalid.map((text) => ({ text, level: "fault" }));
  try {
    host.settings();
    return await plugin.describeSetup?.(host) ?? [];
  } catch (error) {
    return [{ text: causeOf(error), level: "fault" }];
  }
}

/** By their labels, where the settings' own error goes by keys and names a place that the reader is already in. */
function invalidSettings({ fields }: Plugin, host: Host, stored: StoredSettings): Text[] {
  const [values, variables] = [valuesOf(fields, stored, host.env), variablesInUse(fields, stored, host.env)];
  return Object.keys({ ...stored, ...variables }).flatMap((key) => {
    const [field, variable, name] = [fields[key], variables[key], key.slice(0, 24)];
    if (!field) {
      return {
        en: `“${name}” is not a setting. Remove it from DSH's configuration.`,
        zh: `“${name}”不是设置项，请从 DSH 的配置中删除。`,
      };
    }
    if (values[key] !== undefined || (!variable && isBlank(stored[key]))) return [];
    return faultOf(field, variable ? { en: variable, zh: `环境变量 ${variable} ` } : undefined);
  });
}
