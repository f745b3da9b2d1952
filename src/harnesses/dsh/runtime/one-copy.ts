// Of several installs of a plugin one works, and the next takes over when that one is removed.

import { packageName, type Plugin } from "../../../core/plugin.ts";
import { rowIdsOf } from "../names.ts";
import type { Context } from "./services.ts";

/** Calls `start` once this copy is the one to work, at once if it can be, and else `standBy` first. */
export async function asOnlyCopy(
  plugin: Plugin,
  ctx: Context,
  start: () => Promise<void>,
  standBy: () => void,
): Promise<void> {
  // Two installs are two modules, so only a global can tell one of the other.
  const shared = globalThis as Record<symbol, unknown>;
  const claim = Symbol.for(packageName(plugin));
  const waiting = (shared[Symbol.for(`${packageName(plugin)} waiting`)] ??= new Set()) as Set<() => void>;

  function take(): Promise<void> {
    waiting.delete(retry);
    ctx.effect(() => {
      shared[claim] = true;
      return () => {
        delete shared[claim];
        for (const next of waiting) next();
      };
    });
    return start();
  }

  /** Once the rows have settled, since a copy that is only being reloaded comes back. */
  function retry(): void {
    setTimeout(async () => {
      try {
        await ctx.get("loader")?.await();
        if (waiting.has(retry) && !shared[claim]) await take();
      } catch {
        // DSH is shutting down.
      }
    }).unref();
  }

  if (!shared[claim] && !followsOtherRow(plugin, ctx)) return await take();
  standBy();
  ctx.effect(() => {
    waiting.add(retry);
    return () => void waiting.delete(retry);
  });
  // The earlier row may fail to load.
  retry();
}

/** Rows load side by side and each has its own settings, so their order must decide, not their speed. */
function followsOtherRow(plugin: Plugin, ctx: Context): boolean {
  const ids: string[] = rowIdsOf(plugin);
  const first = [...ctx.get("loader")?.entries() ?? []].find((row) => ids.includes(row.options.id) && !row.disabled);
  const own = ctx.fiber.entry;
  return !!first && !!own && ids.includes(own.options.id) && first.options.id !== own.options.id;
}
