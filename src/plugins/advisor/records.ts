// The record of each consultation: `records/<request id>.json`, private, and on disk before anything is sent.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../core/host.ts";
import { sha256 } from "../../lib/digest.ts";
import { messageOf } from "../../lib/errors.ts";
import { discardFile, DRAFT } from "../../lib/files.ts";
import { namesIn } from "../../lib/homes.ts";
import { isObject, tryParse } from "../../lib/json.ts";
import { isAllowed } from "../../lib/permissions.ts";
import { isAlive } from "../../lib/processes.ts";
import { NotSent, type Result } from "./outcome.ts";

export const RECORD_VERSION = 1;
export const DAY_MS = 86_400_000;

const ID = /^[0-9a-f]{16}$/;
/** No call lasts this long, so by then its process id is another program's. */
const MAX_OPEN_MS = DAY_MS;

export interface ConsultationRecord {
  version: typeof RECORD_VERSION;
  created: string;
  /** Digests, which tell a repeated call and a follow-up from any other. */
  conversation: string;
  arguments: string;
  /** "sending" is written before the request leaves. Left in that stage, nobody knows whether it arrived. */
  stage: "deciding" | "sending" | "done";
  /** The process that works on it, until it is done. */
  pid?: number;
  harness?: string;
  /** The workspace. */
  project?: string;
  /** From sending to the reply's end. */
  duration_ms?: number;
  endpoint: string;
  /** Exactly what was sent. Of a request that never left, the same with personal data masked. */
  text: string;
  result: Result;
}

export function digest(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 16);
}

export function recordIds(dataDir: string): string[] {
  return namesIn(dataDir, "records").filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -5)).filter((
    id,
  ) => ID.test(id));
}

export function recordPath(dataDir: string, id: string): string {
  return join(dataDir, "records", `${id}.json`);
}

/** Holds the text while a person decides. */
export function previewPath(dataDir: string, id: string): string {
  return recordPath(dataDir, id).replace(/json$/, "txt");
}

export function readRecord(dataDir: string, id: string): ConsultationRecord | "unreadable" | undefined {
  const text = ID.test(id) ? textIfThere(recordPath(dataDir, id)) : undefined;
  if (text === undefined) return undefined;
  const record = tryParse(text);
  const isWhole = isObject(record) && record.version === RECORD_VERSION && isObject(record.result) &&
    typeof record.text === "string" && !Number.isNaN(Date.parse(String(record.created)));
  return isWhole ? record as unknown as ConsultationRecord : "unreadable";
}

/** A `prune` may delete it at any moment. */
function textIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (existsSync(path)) throw error;
  }
}

export function isUnderWay({ stage, pid, created }: ConsultationRecord): boolean {
  return stage !== "done" && !!pid && Date.now() - Date.parse(created) <= MAX_OPEN_MS && isAlive(pid);
}

/** Deletes the previews and drafts that killed processes have left, which hold a request's personal data. */
export function discardLeftovers(dataDir: string): void {
  // Without this permission, every process would look dead.
  if (!isAllowed({ name: "run" })) return;
  const folder = join(dataDir, "records");
  for (const name of namesIn(folder)) {
    const [id = ""] = name.split(".");
    if (!ID.test(id) || !(name === `${id}.txt` || name.endsWith(DRAFT))) continue;
    const record = readRecord(dataDir, id);
    if (typeof record !== "object" || !isUnderWay(record)) discardFile(join(folder, name));
  }
}

/** Runs a step on the data folder; if it fails, nothing may be sent. */
export function stored<T>(host: Host, step: () => T): T {
  try {
    return step();
  } catch (error) {
    const cause = `Nothing was sent, since it could not be recorded: ${messageOf(error)}`;
    throw new NotSent(
      "storage_unavailable",
      `${cause}. The user can make ${host.dataDir()} writable, or free some space.`,
    );
  }
}
