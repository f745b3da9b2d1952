// Where a conversation's saved state lies in a plugin's data folder.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { clauseOf, failure, messageOf, type PluginError } from "../lib/errors.ts";
import { parseExact, stringifyExact } from "../lib/exact-json.ts";
import { writeAtomically } from "../lib/files.ts";
import type { Json } from "../lib/json.ts";
import type { Text } from "../lib/language.ts";
import type { Host } from "./host.ts";

export function hasState(host: Host, key: string): boolean {
  return existsSync(pathOf(host, key));
}

/** Undefined when nothing was saved under `key`. */
export function loadState(host: Host, key: string): Json | undefined {
  try {
    return hasState(host, key) ? parseExact(readFileSync(pathOf(host, key), "utf8")) : undefined;
  } catch (error) {
    throw lostState(clauseOf(error));
  }
}

export function saveState(host: Host, key: string, state: Json): void {
  try {
    writeAtomically(pathOf(host, key), stringifyExact(state));
  } catch (error) {
    const step = `Make ${host.dataDir()} writable, or free some space, and try again.`;
    throw failure("storage_unavailable", {
      en: `Nothing was changed: ${messageOf(error)}. ${step}`,
      zh: `未作任何更改：${clauseOf(error).zh}。请让 ${host.dataDir()} 可写，或腾出空间后重试。`,
    });
  }
}

export function lostState(cause: Text): PluginError {
  return failure("storage_unavailable", {
    en: `What was set for this conversation cannot be read (${cause.en}). Set or clear it anew.`,
    zh: `无法读取为此对话所作的设置（${cause.zh}）。请重新设置或清除。`,
  });
}

function pathOf(host: Host, key: string): string {
  return join(host.dataDir(), "conversations", `${encodeURIComponent(key)}.json`);
}
