// DSH as a `Host`: its settings, credentials, launch environment and home.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { packageName } from "../../../core/define.ts";
import { PluginError } from "../../../lib/errors.ts";
import { type Language, variableOf } from "../../../core/fields.ts";
import { resolveSettings, secretKeyOf, type StoredSettings, toSecret } from "../../../core/settings.ts";
import type { Host, Plugin } from "../../../core/types.ts";
import { isObject } from "../../../lib/json.ts";
import { dataPathOf, PATCH, type Place, ROOT_PACKAGE, ROOT_TITLE } from "../names.ts";
import type { Agent, Context, Services } from "./services.ts";

/** Runs a step that must not stop DSH. Gives undefined, and says why on stderr, if it fails. */
export type Attempt = <Result>(what: string, action: () => Result | Promise<Result>) => Promise<Result | undefined>;

export function createHost(plugin: Plugin, ctx: Context, stored: () => StoredSettings): Host {
  const where = (): string => cardOf(plugin, ctx) ?? settingsFileOf(plugin, ctx);
  return {
    settings: () => checkSettings(plugin, stored(), where),
    async secret(variable) {
      // Headless DSH 0.2 has no credentials, and takes its own key from the launch environment.
      const credentials = ctx.get("credentials");
      const found = credentials ? await credentials.resolve(variable) : ctx.get("launchEnvironment")?.get(variable);
      return toSecret(found?.value, `DSH's credential ${variable} (${found?.source})`);
    },
    // Not process.env, into which DSH copies the workspace's `.env`.
    env: (name) => ctx.get("launchEnvironment")?.getFrom(name, ["process", "user-env"])?.value.trim() || undefined,
    dataDir: () => required(ctx, "dshHomePath")(...dataPathOf(plugin)),
    get hasOnlyFileSettings() {
      return cardOf(plugin, ctx) === undefined;
    },
    howToSet(key, value) {
      const field = plugin.fields[key];
      if (field?.kind === "secret" && (field.shownOn === "standalone" || !cardOf(plugin, ctx))) {
        return `put ${variableOf(field, this.settings() as StoredSettings)}=<key> in ${join(homeOf(ctx), ".env")}`;
      }
      const place = field?.shownOn === "standalone" ? settingsFileOf(plugin, ctx) : where();
      return `set ${key}${value ? ` to ${value}` : ""} in ${place}`;
    },
  };
}

/** Throws when a value is invalid. */
export function checkSettings(plugin: Plugin, values: StoredSettings, where: () => string): StoredSettings {
  const secretKey = secretKeyOf(plugin.fields);
  if (secretKey && secretKey in values) {
    const step = "Remove it from the plugin's config, and save it in the plugin's card or in DSH's .env file.";
    throw new PluginError(
      "invalid_settings",
      `DSH shows its config to the browser, so ${secretKey} may not be there. ${step}`,
    );
  }
  return resolveSettings(plugin.fields, values, where);
}

export function placeOf(plugin: Plugin, ctx: Context): Place {
  const rowId = ctx.fiber.entry?.options.id ?? packageName(plugin);
  return { home: homeOf(ctx), profile: join(fileURLToPath(ctx.baseUrl), "."), rowId };
}

function homeOf(ctx: Context): string {
  return required(ctx, "dshHomePath")();
}

/** The way to the plugin's card. Undefined without the web app, and for a lone file, which brings no card. */
function cardOf(plugin: Plugin, ctx: Context): string | undefined {
  const name = ctx.fiber.entry?.options.name ?? "";
  const isInRoot = name.startsWith(`${ROOT_PACKAGE}/`);
  if (!ctx.get("webServer") || !(isInRoot || name === packageName(plugin))) return undefined;
  if (ctx.get("settings")?.register) return `Settings → Plugins → ${plugin.title.en}`;
  return `the sidebar's Plugins → ${isInRoot ? `${ROOT_TITLE} → ` : ""}${plugin.title.en}`;
}

function settingsFileOf(plugin: Plugin, ctx: Context): string {
  const { home, profile, rowId } = placeOf(plugin, ctx);
  return ctx.get("settings")?.register
    ? `the section ${packageName(plugin)} of ${join(home, "settings.yaml")}`
    : `the config of the row ${rowId} (as \`- {id: ${rowId}, config: {…}}\` in ${join(profile, PATCH)})`;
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
