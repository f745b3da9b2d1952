// What a plugin's file can do without.

import { takesLogins } from "../../core/login.ts";
import type { Plugin } from "../../core/plugin.ts";

export function unusedFiles(plugin: Plugin): string[] {
  return [
    ...plugin.turns ? [] : ["turns.ts"],
    ...plugin.turns?.answer ? [] : ["headless.ts"],
    ...takesLogins(plugin) ? [] : ["login.ts"],
  ];
}
