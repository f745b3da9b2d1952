// What a plugin's file can do without.

import type { Plugin } from "../../core/plugin.ts";

export function unusedFiles(plugin: Plugin): string[] {
  return plugin.turns ? [] : ["turns.ts"];
}
