// DSH as a `Host`: its settings, credentials, launch environment and home.

import { PluginError } from "../../host/errors.ts";
import type { Language } from "../../host/fields.ts";
import { resolveSettings, secretKeyOf, type StoredSettings, toSecret } from "../../host/settings.ts";
import type { Host, Plugin } from "../../host/types.ts";
import { isObject } from "../../lib/json.ts";
import { cardOf, dataPathOf } from "./names.ts";
import type { Agent, Context, Services } from "./services.ts";

export function createHost(plugin: Plugin, ctx: Context, stored: () => StoredSettings): Host {
  const card = cardOf(plugin);
  return {
    settings() {
      const values = stored();
      const secretKey = secretKeyOf(plugin.fields);
      if (secretKey && secretKey in values) {
        const step = `Remove it from the plugin's config, and save it in ${card} or in DSH's credentials.`;
        throw new PluginError(
          "invalid_settings",
          `DSH shows its config to the browser, so ${secretKey} may not be there. ${step}`,
        );
      }
      return resolveSettings(plugin.fields, values, `${card}, or in the plugin's row`);
    },
    async secret(variable) {
      const found = await ctx.get("credentials")?.resolve(variable);
      return toSecret(found?.value, `DSH's credential ${variable} (${found?.source})`);
    },
    // Not process.env, into which DSH copies the workspace's `.env`.
    env: (name) => ctx.get("launchEnvironment")?.getFrom(name, ["process", "user-env"])?.value.trim() || undefined,
    dataDir: () => required(ctx, "dshHomePath")(...dataPathOf(plugin)),
    howToSet: (key, value) => `set ${key}${value ? ` to ${value}` : ""} in ${card}`,
  };
}

export function required<Name extends keyof Services>(ctx: Context, name: Name): Services[Name] {
  const service = ctx.get(name);
  if (service) return service;
  throw new PluginError("service_missing", `This DSH profile has no ${name} service. Use the web or headless profile.`);
}

/** The setting at `path` in one of DSH's namespaces. */
export function dshSetting(ctx: Context, namespace: string, path: string[]): unknown {
  const section = ctx.get("settings")?.describe().find(({ ns }) => ns === namespace)?.value;
  return path.reduce((value, key) => isObject(value) ? value[key] : undefined, section);
}

/** Until the user chooses, DSH follows the browser, whose language is best guessed from the system's. */
export function languageOf(ctx: Context): Language {
  const locale = dshSetting(ctx, "locale", ["preference"]) ?? Intl.DateTimeFormat().resolvedOptions().locale;
  return String(locale).startsWith("zh") ? "zh" : "en";
}

export function isSubagent({ session: { header } }: Agent): boolean {
  return header.origin === "subagent" || (header.delegationDepth ?? 0) > 0;
}
