// What a card says of the saved set-up: the plugin's own lines, and where its values and keys come from.

import { causeOf } from "../../../core/causes.ts";
import { secretsOf } from "../../../core/fields.ts";
import type { Host } from "../../../core/host.ts";
import { targetOf } from "../../../core/key-rule.ts";
import type { Plugin } from "../../../core/plugin.ts";
import { type StoredSettings, variablesInUse } from "../../../core/settings.ts";
import { fact, type SetupLine } from "../../../core/setup-report.ts";
import { withDeadline } from "../../../lib/abort.ts";
import { PluginError } from "../../../lib/errors.ts";
import { findCredential } from "./credentials.ts";
import type { Context } from "./services.ts";

const TEST_LIMIT_MS = 90_000;

export async function reportOf(plugin: Plugin, ctx: Context, host: Host, stored: StoredSettings): Promise<SetupLine[]> {
  const { fields } = plugin;
  const lines = Object.entries(variablesInUse(fields, stored, host.env)).map(([key, name]) => {
    const { en, zh } = fields[key]!.label;
    return fact(`${en}: from the variable ${name}`, `${zh}：来自环境变量 ${name}`);
  });
  for (const [, field] of secretsOf(fields)) {
    const { variable, address } = targetOf(fields, field, stored, host.env);
    const found = address && await findCredential(ctx, variable);
    if (!found) continue;
    const [{ en, zh }, { name, isStored }] = [field.label, found];
    lines.push(
      isStored
        ? fact(`${en}: stored in DSH as ${name}`, `${zh}：以 ${name} 存于 DSH`)
        : fact(`${en}: from the variable ${name}`, `${zh}：来自环境变量 ${name}`),
    );
  }
  return [...await ownLines(plugin, host), ...lines];
}

/** Gives the milliseconds that the answer took. A set-up that is known not to work sends nothing. */
export async function test(plugin: Plugin, host: Host): Promise<number> {
  const fault = (await ownLines(plugin, host)).find(({ level }) => level === "fault" || level === "off")?.text;
  if (fault) throw new PluginError("not_configured", fault.en, fault);
  const started = performance.now();
  await withDeadline(new AbortController().signal, TEST_LIMIT_MS, (signal) => plugin.checkOnline!(host, signal))
    .catch((error) => {
      const cause = causeOf(error);
      throw new PluginError("test_failed", cause.en, cause);
    });
  return Math.round(performance.now() - started);
}

async function ownLines(plugin: Plugin, host: Host): Promise<SetupLine[]> {
  try {
    host.settings();
    return await plugin.describeSetup?.(host) ?? [];
  } catch (error) {
    return [{ text: causeOf(error), level: "fault" }];
  }
}
