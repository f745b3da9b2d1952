// Claude Code's names and places.

import { join } from "node:path";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { homeFolder } from "../../lib/homes.ts";

/** The plugin's command that Claude Code runs as a session ends. */
export const END_COMMAND = "session-end";

export function claudePath(...parts: string[]): string {
  return join(homeFolder("CLAUDE_CONFIG_DIR", ".claude"), ...parts);
}

/** What it puts before the names of an installed plugin's tools. */
export function toolPrefix(plugin: Plugin): string {
  return `mcp__plugin_${packageName(plugin)}_${packageName(plugin)}__`;
}
