// Where a conversation's saved state lies in a plugin's data folder.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, PluginError } from "../lib/errors.ts";
import { writeAtomically } from "../lib/files.ts";
import type { Json } from "../lib/json.ts";
import type { Host } from "./host.ts";

export function hasState(host: Host, key: string): boolean {
  return existsSync(pathOf(host, key));
}

/** Undefined when nothing was saved under `key`. */
export function loadState(host: Host, key: string): Json | undefined {
  try {
    return hasState(host, key) ? JSON.parse(readFileSync(pathOf(host, key), "utf8")) : undefined;
  } catch (error) {
    throw lostState(messageOf(error));
  }
}

export function saveState(host: Host, key: string, state: Json): void {
  try {
    writeAtomically(pathOf(host, key), JSON.stringify(state));
  } catch (error) {
    const step = `Make ${host.dataDir()} writable, or free some space, and try again.`;
    throw new PluginError("storage_unavailable", `Nothing was changed: ${messageOf(error)}. ${step}`);
  }
}

export function lostState(cause: string): PluginError {
  return new PluginError(
    "storage_unavailable",
    `What was set for this conversation cannot be read (${cause}). Set or clear it anew.`,
  );
}

function pathOf(host: Host, key: string): string {
  return join(host.dataDir(), "conversations", `${encodeURIComponent(key)}.json`);
}
