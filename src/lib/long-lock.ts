// A lock for work that takes too long for `withLock`, which tells a dead holder by age alone.
// Each process leaves an empty file named by its id, which even a full disk takes, and goes on if it sees no other.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { now } from "./clock.ts";
import { discardFile, makeFolder } from "./files.ts";
import { namesIn } from "./homes.ts";
import { isOlder, waitFor } from "./lock.ts";
import { isAlive } from "./processes.ts";

const MAX_WAIT_MS = 60_000;
/** No work lasts this long, so by then the process id is another program's. */
const MAX_HELD_MS = 10 * 60_000;
/** Processes that met each other step back for different times. */
const MAX_PAUSE_MS = 100;

/** Runs `work` while no other process does so for this folder. */
export async function withLongLock<T>(folder: string, work: () => T): Promise<T> {
  const own = join(folder, `${process.pid}.lock`);
  const deadline = now() + MAX_WAIT_MS;
  makeFolder(folder);
  while (true) {
    writeFileSync(own, "");
    let other: string | undefined;
    try {
      other = otherHolder(folder);
      if (!other) return work();
    } finally {
      discardFile(own);
    }
    await waitFor(other, deadline, Math.random() * MAX_PAUSE_MS);
  }
}

function otherHolder(folder: string): string | undefined {
  for (const name of namesIn(folder)) {
    const [pid, lock] = [Number(/^(\d+)\.lock$/.exec(name)?.[1]), join(folder, name)];
    if (!pid || pid === process.pid) continue;
    if (isAlive(pid) && !isOlder(lock, MAX_HELD_MS)) return lock;
    discardFile(lock);
  }
}
