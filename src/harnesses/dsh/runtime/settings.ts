// The plugin's live settings: a namespace over its row in DSH 0.1, and the row alone in 0.2.

import { packageName, type Plugin } from "../../../core/plugin.ts";
import type { StoredSettings } from "../../../core/settings.ts";
import { CarryOver } from "../carry-over.ts";
import type { Schemas } from "./config.ts";
import { type Attempt, plainValue } from "./context.ts";
import { placeOf } from "./host.ts";
import type { Context } from "./services.ts";

export interface LiveSettings {
  read(): StoredSettings;
  /** Tells of each key whose value in force has changed, which an import of the same values does not do. */
  onChange(changed: (key: string) => void): void;
}

export async function liveSettings(
  plugin: Plugin,
  ctx: Context,
  config: StoredSettings,
  schemas: Schemas,
  attempt: Attempt,
): Promise<LiveSettings> {
  const row = (): StoredSettings => plainValues(config);
  const carried = ctx.get("profileContext") &&
    await attempt("read its earlier settings", () => CarryOver.find(plugin, placeOf(plugin, ctx), row()));
  const pending = (): StoredSettings => carried?.pendingOver(row()) ?? {};
  let read = (): StoredSettings => ({ ...row(), ...pending() });
  let before = read();
  const listeners: ((key: string) => void)[] = [];

  function takeIn(): void {
    const [earlier, now] = [before, read()];
    before = now;
    void attempt("note its earlier settings", () => carried?.save());
    const changed = Object.keys({ ...earlier, ...now })
      .filter((key) => JSON.stringify(earlier[key]) !== JSON.stringify(now[key]));
    for (const key of changed) for (const listener of listeners) listener(key);
  }

  takeIn();
  ctx.inject(["settings"], (scoped) => {
    const scope = scoped.settings.register?.(packageName(plugin), schemas.namespace, { base: row() });
    if (scope) read = () => scope.get();
    before = read();
    // 0.2 has only the second. 0.1 sends that too, but before the new values can be read.
    scoped.on("settings/updated", takeIn);
    scoped.on("settings/document-updated", takeIn);
  });
  // A card shows only what is on the row. Other profiles have no card, and may exit in the middle of a write.
  ctx.inject(["settings", "webServer", "loader"], ({ settings, loader }) => {
    if (settings.register || Object.keys(pending()).length === 0) return;
    // DSH refuses to write some rows that were added by hand. Their values stay in force all the same.
    const write = (): void =>
      void loader.await().then(() => settings.update(placeOf(plugin, ctx).rowId, pending())).catch(() => {});
    // A plugin that is switched on while DSH runs starts inside a reload, in which nothing may be saved.
    const reload = ctx.get("hmr")?.executing;
    if (reload) reload.exit(write);
    else write();
  });
  return { read: () => read(), onChange: (changed) => void listeners.push(changed) };
}

function plainValues(config: StoredSettings): StoredSettings {
  return Object.fromEntries(
    Object.entries(config).map(([key, value]) => [key, plainValue(value)]).filter(([, value]) => value !== undefined),
  );
}
