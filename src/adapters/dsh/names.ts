// Where a plugin's things are in DSH, for the adapter and for the command line that looks in from outside.

import type { Plugin } from "../../host/types.ts";

/** The plugin's data folder, as steps from DSH's home. */
export function dataPathOf(plugin: Plugin): string[] {
  return ["tripod", plugin.id];
}

export function cardOf(plugin: Plugin): string {
  return `Settings → Plugins → ${plugin.title.en}`;
}
