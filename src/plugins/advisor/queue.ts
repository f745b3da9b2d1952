// Work that must not overlap within this process, by key.

import { isTimeout, untilAborted, withDeadline } from "../../lib/abort.ts";
import { NotSent } from "./outcome.ts";

/** Long, because the work ahead may be waiting for a person. */
const MAX_WAIT_MS = 30 * 60_000;

const tails = new Map<string, Promise<unknown>>();

export function oneAtATime<T>(
  key: string,
  signal: AbortSignal,
  work: () => Promise<T>,
  maxWaitMs = MAX_WAIT_MS,
): Promise<T> {
  const ahead = tails.get(key) ?? Promise.resolve();
  const result = withDeadline(signal, maxWaitMs, (waiting) => untilAborted(waiting, ahead)).then(work, (error) => {
    if (signal.aborted || !isTimeout(error)) throw error;
    throw new NotSent("cancelled", "An earlier call is still open, so this one was not sent. Call again once it ends.");
  });
  // Includes `ahead`, so that one who gives up waiting lets nobody jump the queue.
  const tail: Promise<unknown> = Promise.allSettled([ahead, result]).then(() =>
    tails.get(key) === tail && tails.delete(key)
  );
  tails.set(key, tail);
  return result;
}
