// Small questions to DSH's context.

import { PluginError } from "../../../lib/errors.ts";
import { isObject } from "../../../lib/json.ts";
import type { Language } from "../../../lib/language.ts";
import { systemLanguage } from "../../../lib/system-language.ts";
import type { Agent, Context, Services } from "./services.ts";

/** Runs a step that must not stop DSH. Gives undefined, and says why on stderr, if it fails. */
export type Attempt = <Result>(what: string, action: () => Result | Promise<Result>) => Promise<Result | undefined>;

export function required<Name extends keyof Services>(ctx: Context, name: Name): Services[Name] {
  const service = ctx.get(name);
  if (service) return service;
  throw new PluginError("service_missing", `This DSH profile has no ${name} service. Use the web or headless profile.`);
}

/** The setting at `path` in one of DSH's namespaces. Not through `describe`, which in 0.2 reads the whole profile. */
export function dshSetting(ctx: Context, namespace: string, path: string[]): unknown {
  const section = ctx.get("settings")?.get?.(namespace) ??
    [...ctx.get("loader")?.entries() ?? []].find(({ options, fiber }) => options.id === namespace && fiber)?.fiber
      ?.config;
  return path.reduce((value, key) => isObject(value) ? plainValue(value[key]) : undefined, plainValue(section));
}

/** In 0.2 a row's value may be a live reference. */
export function plainValue(value: unknown): unknown {
  return typeof Object(value).get === "function" ? (value as { get(): unknown }).get() : value;
}

let pageLanguage: Language | undefined;
/** Told when the page's language has changed. */
export const languageListeners: Set<() => void> = new Set();

export function setPageLanguage(language: Language): void {
  if (language === pageLanguage) return;
  pageLanguage = language;
  for (const listener of languageListeners) listener();
}

/** Until the user chooses, DSH follows the browser. Where no card tells us its language, the system's is the best guess. */
export function languageOf(ctx: Context): Language {
  const locale = dshSetting(ctx, "locale", ["preference"]) ?? pageLanguage ??
    systemLanguage();
  return String(locale).startsWith("zh") ? "zh" : "en";
}

export function isSubagent({ session: { header } }: Agent): boolean {
  return header.origin === "subagent" || (header.delegationDepth ?? 0) > 0;
}
