// The record of each consultation: `records/<request id>.json`, private, and on disk before anything is sent.

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../core/host.ts";
import { messageOf } from "../../lib/errors.ts";
import { isObject, tryParse } from "../../lib/json.ts";
import { NotSent, type Result } from "./outcome.ts";

export const RECORD_VERSION = 1;

export interface ConsultationRecord {
  version: typeof RECORD_VERSION;
  created: string;
  /** Digests, which tell a repeated call and a follow-up from any other. */
  conversation: string;
  arguments: string;
  /** "sending" is written before the request leaves. Left in that stage, nobody knows whether it arrived. */
  stage: "deciding" | "sending" | "done";
  endpoint: string;
  /** Exactly what was, or would have been, sent. */
  text: string;
  result: Result;
}

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

export function recordsFolder(dataDir: string): string {
  return join(dataDir, "records");
}

export function recordPath(dataDir: string, id: string): string {
  return join(recordsFolder(dataDir), `${id}.json`);
}

export function readRecord(dataDir: string, id: string): ConsultationRecord | "unreadable" | undefined {
  const path = recordPath(dataDir, id);
  if (!/^[0-9a-f]{16}$/.test(id) || !existsSync(path)) return undefined;
  const record = tryParse(readFileSync(path, "utf8"));
  const isWhole = isObject(record) && record.version === RECORD_VERSION && isObject(record.result);
  return isWhole ? record as unknown as ConsultationRecord : "unreadable";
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
