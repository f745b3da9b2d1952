// DSH as a `Host`: its settings, credentials, launch environment and home.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createHost } from "../../../core/create-host.ts";
import { secretsOf } from "../../../core/fields.ts";
import type { Host } from "../../../core/host.ts";
import { addressOf } from "../../../core/key-rule.ts";
import { packageName, type Plugin } from "../../../core/plugin.ts";
import type { StoredSettings } from "../../../core/settings.ts";
import { PluginError } from "../../../lib/errors.ts";
import type { Text } from "../../../lib/language.ts";
import { dataPathOf, PATCH, type Place, ROOT_PACKAGE, ROOT_TITLE } from "../names.ts";
import { required } from "./context.ts";
import { type Credential, findCredential } from "./credentials.ts";
import { createModels } from "./models.ts";
import type { Context } from "./services.ts";
import { keepWording } from "./wordings.ts";

export function hostOf(plugin: Plugin, ctx: Context, stored: () => StoredSettings): Host {
  const dataDir = (): string => required(ctx, "dshHomePath")(...dataPathOf(plugin));
  const keep: Host["keepWording"] = (told, forUser) =>
    void (ctx.get("webServer") && keepWording(dataDir(), told, forUser));
  return createHost(plugin, {
    harness: "dsh",
    stored: () => withoutSecrets(plugin, stored()),
    place: () => cardOf(plugin, ctx) ?? settingsFileOf(plugin, ctx),
    variable: (name) => trustedVariable(ctx, name),
    async secretSources(_key, variable) {
      const found = await findCredential(ctx, variable);
      if (!found) return [];
      const terms = { isStored: found.isStored, confirmedFor: confirmedByVariable(ctx, variable) };
      const source = `DSH's credential ${found.name} (${found.source})`;
      keep(source, originOf(found));
      return [[source, found.value, terms]];
    },
    howToConfirm(key, { variable, address }) {
      const card = plugin.fields[key]?.shownOn !== "elsewhere" && cardOf(plugin, ctx);
      if (card) return `confirm or replace the key in ${card}`;
      return `put ${variable}_FOR=${address} in ${join(homeOf(ctx), ".env")} and start DSH again`;
    },
    howToSet(key, value, variable) {
      if (plugin.fields[key]?.shownOn !== "elsewhere" && cardOf(plugin, ctx)) return undefined;
      return variable
        ? `put ${variable}=<key> in ${join(homeOf(ctx), ".env")}`
        : `set ${key}${value ? ` to ${value}` : ""} in ${settingsFileOf(plugin, ctx)}`;
    },
    hasOnlyFileSettings: () => cardOf(plugin, ctx) === undefined,
    dataDir,
    keepWording: keep,
    models: createModels(ctx, packageName(plugin)),
  });
}

/** Where a key comes from, to follow its label. */
export function originOf({ name, isStored }: Pick<Credential, "name" | "isStored">): Text {
  return isStored
    ? { en: `stored in DSH as ${name}`, zh: `以 ${name} 存于 DSH` }
    : { en: `from the variable ${name}`, zh: `来自环境变量 ${name}` };
}

/** Without a card, the user confirms a key by listing addresses in `<variable>_FOR`. */
export function confirmedByVariable(ctx: Context, variable: string): string[] {
  return trustedVariable(ctx, `${variable}_FOR`)?.split(/[\s,]+/).flatMap((url) => addressOf(url) ?? []) ?? [];
}

/** Not process.env, into which DSH copies the workspace's `.env`. */
export function trustedVariable(ctx: Context, name: string): string | undefined {
  return ctx.get("launchEnvironment")?.getFrom(name, ["process", "user-env"])?.value;
}

/** Throws if they hold one. */
export function withoutSecrets(plugin: Plugin, values: StoredSettings): StoredSettings {
  const [key] = secretsOf(plugin.fields).find(([key]) => key in values) ?? [];
  if (!key) return values;
  const step = "Remove it from the plugin's config, and save it in the plugin's card or in DSH's .env file.";
  throw new PluginError(
    "invalid_settings",
    `DSH shows its config to the browser, so ${key} may not be there. ${step}`,
    {
      en: `Remove ${key} from this plugin's row in DSH's configuration, which the browser can read.`,
      zh: `请从 DSH 配置中本插件的那一行删除 ${key}，因为浏览器可以读到该配置。`,
    },
  );
}

export function placeOf(plugin: Plugin, ctx: Context): Place {
  const rowId = ctx.fiber.entry?.options.id ?? packageName(plugin);
  return { home: homeOf(ctx), profile: join(fileURLToPath(ctx.baseUrl), "."), rowId };
}

function homeOf(ctx: Context): string {
  return required(ctx, "dshHomePath")();
}

export function isPackage(plugin: Plugin, ctx: Context): boolean {
  return isInRoot(ctx) || ctx.fiber.entry?.options.name === packageName(plugin);
}

function isInRoot(ctx: Context): boolean {
  return !!ctx.fiber.entry?.options.name?.startsWith(`${ROOT_PACKAGE}/`);
}

/** The way to the plugin's card. Undefined without the web app, and for a lone file, whose row may take no saves. */
function cardOf(plugin: Plugin, ctx: Context): string | undefined {
  if (!ctx.get("webServer") || !isPackage(plugin, ctx)) return undefined;
  if (ctx.get("settings")?.register) return `Settings → Plugins → ${plugin.title.en}`;
  return `the sidebar's Plugins → ${isInRoot(ctx) ? `${ROOT_TITLE} → ` : ""}${plugin.title.en}`;
}

function settingsFileOf(plugin: Plugin, ctx: Context): string {
  const { home, profile, rowId } = placeOf(plugin, ctx);
  return ctx.get("settings")?.register
    ? `the section ${packageName(plugin)} of ${join(home, "settings.yaml")}`
    : `the config of the row ${rowId} (as \`- {id: ${rowId}, config: {…}}\` in ${join(profile, PATCH)})`;
}
