// Codex's names and places.

import { join } from "node:path";
import { homeFolder } from "../../lib/homes.ts";

/** Declared as a capability, it makes Codex name the workspace in each call. */
export const SANDBOX_STATE = "codex/sandbox-state-meta";
export const MANIFEST_FOLDER = ".codex-plugin";

export const HOW_TO_TRUST = "Start `codex` in a terminal and trust the plugin's hooks when it asks, or in /hooks.";

export function codexPath(...parts: string[]): string {
  return join(homeFolder("CODEX_HOME", ".codex"), ...parts);
}
