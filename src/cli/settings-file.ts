// `$TRIPOD_HOME/<id>.json`. A file that cannot be read is reported, and never overwritten.

import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "../core/plugin.ts";
import { failure, messageOf, PluginError } from "../lib/errors.ts";
import { byteLength, discardDrafts, readText, writeAtomically } from "../lib/files.ts";
import { homeFolder } from "../lib/homes.ts";
import { isObject, tryParse } from "../lib/json.ts";
import { withLock } from "../lib/lock.ts";
import { sectionsOf, type SettingsFile } from "./settings-layers.ts";

const MAX_BYTES = 64 * 1024;

export function tripodHome(): string {
  return homeFolder("TRIPOD_HOME", ".tripod");
}

export function settingsPath(plugin: Plugin): string {
  return join(tripodHome(), `${plugin.id}.json`);
}

export function readSettingsFile(plugin: Plugin): SettingsFile {
  const path = settingsPath(plugin);
  try {
    if (!statSync(path, { throwIfNoEntry: false })) return {};
    // Not the parser's own message, which quotes the text and so perhaps a key.
    const stored = tryParse(readText(path, MAX_BYTES).trim() || "{}");
    if (!isObject(stored)) {
      throw new Error("it is not a JSON object (look for a comment, a stray comma or a missing quote)");
    }
    if (!isMapOf(stored.for, isObject)) throw new Error('"for" must hold an object of settings for each harness');
    if (!isMapOf(stored.givenFor, (entry) => isObject(entry) && Array.isArray(entry.addresses))) {
      throw new Error('each entry of "givenFor" must have a list of addresses');
    }
    if (!sectionsOf(stored).every(({ keptKeys }) => isMapOf(keptKeys, (key) => typeof key === "string"))) {
      throw new Error('"keptKeys" must hold a key for each variable');
    }
    return stored;
  } catch (error) {
    throw new PluginError("invalid_settings", `${path} cannot be read: ${messageOf(error)}. Correct or delete it.`);
  }
}

function isMapOf(value: unknown, fits: (entry: unknown) => boolean): boolean {
  return value === undefined || (isObject(value) && Object.values(value).every(fits));
}

/** Changes the file under a lock, so that two processes keep each other's changes. */
export async function editSettingsFile<T>(plugin: Plugin, edit: (stored: SettingsFile) => T): Promise<T> {
  const path = settingsPath(plugin);
  try {
    return await withLock(`${path}.lock`, () => {
      const stored = readSettingsFile(plugin);
      const result = edit(stored);
      const text = `${JSON.stringify(stored, null, 2)}\n`;
      if (byteLength(text) > MAX_BYTES) {
        throw failure("invalid_settings", {
          en: `Nothing was saved, since ${path} would be over ${MAX_BYTES} bytes. Give a shorter value.`,
          zh: `${path} 将超过 ${MAX_BYTES} 字节，因此未保存。请给出更短的值。`,
        });
      }
      // Through a link, so that a file kept among dotfiles stays linked.
      const file = existsSync(path) ? realpathSync(path) : path;
      // One may hold a key that is now being removed.
      discardDrafts(file);
      writeAtomically(file, text);
      return result;
    });
  } catch (error) {
    if (error instanceof PluginError) throw error;
    const step = "Free some space, or set TRIPOD_HOME to a writable folder.";
    throw new PluginError("storage_unavailable", `${path} was not changed: ${messageOf(error)}. ${step}`);
  }
}
