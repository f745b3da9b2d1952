// Locks between processes, as files that only one of them can create.

import { lstatSync, writeFileSync } from "node:fs";
import { now } from "./clock.ts";
import { failure } from "./errors.ts";
import { claimFile, discardFile, removeFile } from "./files.ts";
import { textIfAny } from "./optional-files.ts";

/** The work takes milliseconds, so an older lock is a dead process's. */
const STALE_MS = 5000;
const MAX_WAIT_MS = 2 * STALE_MS;
const PAUSE_MS = 10;
const LEASE_MS = 1000;

/** Runs `work`, which must be quick, while holding the file `lock`. Gives up if others keep it for too long. */
export async function withLock<T>(lock: string, work: () => T): Promise<T> {
  const deadline = now() + MAX_WAIT_MS;
  while (!claimFile(lock, "")) {
    if (isOlder(lock, STALE_MS)) removeFile(lock);
    await waitFor(lock, deadline);
  }
  try {
    return work();
  } finally {
    discardFile(lock);
  }
}

/**
 * Runs `work` while holding the file `lease`, which stays `owner`'s for a second afterwards. So it can span several
 * calls, needs no release, and leaves other processes the time to notice what was written.
 */
export async function withLease<T>(lease: string, owner: string, work: () => Promise<T>): Promise<T> {
  function take(): boolean {
    const holder = textIfAny(lease);
    if (holder && holder !== owner && !isOlder(lease, LEASE_MS)) return false;
    writeFileSync(lease, owner);
    return true;
  }
  // A renewal that fails must not replace the outcome of the work.
  const renew = (): Promise<unknown> => withLock(`${lease}.lock`, take).catch(() => {});
  const deadline = now() + MAX_WAIT_MS;
  while (!await withLock(`${lease}.lock`, take)) await waitFor(lease, deadline);
  const timer = setInterval(renew, LEASE_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await renew();
  }
}

export async function waitFor(lock: string, deadline: number, pauseMs = PAUSE_MS): Promise<void> {
  if (now() <= deadline) return await new Promise((done) => setTimeout(done, pauseMs));
  const en = `Nothing was changed, since ${lock} stays locked. ` +
    "Try again, or delete that file if no other process is using it.";
  const zh = `${lock} 一直被锁定，因此未作任何更改。请重试；如果没有其他进程在使用它，可删除该文件。`;
  throw failure("storage_unavailable", { en, zh });
}

export function isOlder(lock: string, ms: number): boolean {
  try {
    return Math.abs(Date.now() - lstatSync(lock).mtimeMs) > ms;
  } catch {
    // Its holder is deleting it, which Windows reports as EPERM.
    return false;
  }
}
