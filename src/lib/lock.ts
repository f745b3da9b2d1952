// A lock between processes, as a file that only one of them can create.

import { lstatSync } from "node:fs";
import { PluginError } from "./errors.ts";
import { claimFile, discardFile, removeFile } from "./files.ts";

/** The work takes milliseconds, so an older lock is a dead process's. */
const STALE_MS = 5000;
const MAX_WAIT_MS = 2 * STALE_MS;
const PAUSE_MS = 10;

/** Runs `work`, which must be quick, while holding the file `lock`. Gives up if others keep it for too long. */
export async function withLock<T>(lock: string, work: () => T): Promise<T> {
  const deadline = performance.now() + MAX_WAIT_MS;
  while (!claimFile(lock, "")) {
    if (performance.now() > deadline) {
      const step = "Try again, or delete that file if no other process is using it.";
      throw new PluginError("storage_unavailable", `Nothing was changed, since ${lock} stays locked. ${step}`);
    }
    if (isStale(lock)) removeFile(lock);
    await new Promise((done) => setTimeout(done, PAUSE_MS));
  }
  try {
    return work();
  } finally {
    discardFile(lock);
  }
}

function isStale(lock: string): boolean {
  try {
    return Math.abs(Date.now() - lstatSync(lock).mtimeMs) > STALE_MS;
  } catch {
    // Its holder is deleting it, which Windows reports as EPERM.
    return false;
  }
}
