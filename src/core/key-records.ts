// The addresses that each key was given for: one file a key in the plugin's data folder, named by a digest.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../lib/digest.ts";
import { removeFile, writeAtomically } from "../lib/files.ts";
import { isObject, tryParse } from "../lib/json.ts";
import { isAllowed } from "../lib/permissions.ts";

export interface KeyRecord {
  addresses: string[];
  /** The names under which this plugin put the key in a store that others use too. */
  storedAs?: string[];
}

/** Tells keys apart without holding them. */
export function digestOf(key: string): string {
  return sha256(`tripod key ${key.trim()}`).slice(0, 16);
}

/** Undefined for a key that was never seen. A damaged record allows no address. */
export function recordOf(dataDir: string, key: string): KeyRecord | undefined {
  const path = pathOf(dataDir, key);
  if (!isAllowed({ name: "read", path }) || !existsSync(path)) return undefined;
  const record = tryParse(readFileSync(path, "utf8"));
  const listOf = (name: string): string[] =>
    isObject(record) && Array.isArray(record[name]) ? record[name].map(String) : [];
  return { addresses: listOf("addresses"), storedAs: listOf("storedAs") };
}

/** Ties a key to `address`, unless it has a record already. */
export function recordFirstAddress(dataDir: string, key: string, address: string): void {
  const path = pathOf(dataDir, key);
  if (!isAllowed({ name: "write", path }) || existsSync(path)) return;
  writeAtomically(path, JSON.stringify({ addresses: [address] }));
}

/** Returns how to take the addition back. */
export function addToRecord(dataDir: string, key: string, { addresses, storedAs = [] }: KeyRecord): () => void {
  const write = (record: KeyRecord): void => writeAtomically(pathOf(dataDir, key), JSON.stringify(record));
  const earlier = recordOf(dataDir, key);
  write({
    addresses: [...new Set([...earlier?.addresses ?? [], ...addresses])],
    storedAs: [...new Set([...earlier?.storedAs ?? [], ...storedAs])],
  });
  return () => earlier ? write(earlier) : removeFile(pathOf(dataDir, key));
}

function pathOf(dataDir: string, key: string): string {
  return join(dataDir, "keys", `${digestOf(key)}.json`);
}
