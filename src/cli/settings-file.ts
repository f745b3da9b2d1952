// `$TRIPOD_HOME/<id>.json`. A file that cannot be read is reported, and never overwritten.

import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "../core/plugin.ts";
import type { StoredSettings } from "../core/settings.ts";
import { messageOf, PluginError } from "../lib/errors.ts";
import { readText, writeAtomically } from "../lib/files.ts";
import { homeFolder } from "../lib/homes.ts";
import { isObject, tryParse } from "../lib/json.ts";
import { withLock } from "../lib/lock.ts";

const MAX_BYTES = 64 * 1024;

export function tripodHome(): string {
  return homeFolder("TRIPOD_HOME", ".tripod");
}

export function settingsPath(plugin: Plugin): string {
  return join(tripodHome(), `${plugin.id}.json`);
}

export function readSettingsFile(plugin: Plugin): StoredSettings {
  const path = settingsPath(plugin);
  try {
    if (!statSync(path, { throwIfNoEntry: false })) return {};
    // Not the parser's own message, which quotes the text and so perhaps a key.
    const stored = tryParse(readText(path, MAX_BYTES).trim() || "{}");
    if (!isObject(stored)) {
      throw new Error("it is not a JSON object (look for a comment, a stray comma or a missing quote)");
    }
    return stored;
  } catch (error) {
    throw new PluginError("invalid_settings", `${path} cannot be read: ${messageOf(error)}. Correct or delete it.`);
  }
}

/** Changes the file under a lock, so that two processes keep each other's changes. */
export async function editSettingsFile<T>(plugin: Plugin, edit: (stored: StoredSettings) => T): Promise<T> {
  const path = settingsPath(plugin);
  try {
    return await withLock(`${path}.lock`, () => {
      const stored = readSettingsFile(plugin);
      const result = edit(stored);
      // Through a link, so that a file kept among dotfiles stays linked.
      writeAtomically(existsSync(path) ? realpathSync(path) : path, `${JSON.stringify(stored, null, 2)}\n`);
      return result;
    });
  } catch (error) {
    if (error instanceof PluginError) throw error;
    const step = "Free some space, or set TRIPOD_HOME to a writable folder.";
    throw new PluginError("storage_unavailable", `${path} was not changed: ${messageOf(error)}. ${step}`);
  }
}
