// Work that must not overlap within this process, by key.

import { untilAborted } from "../../lib/abort.ts";

const tails = new Map<string, Promise<unknown>>();

export function inTurn<T>(key: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const ahead = tails.get(key) ?? Promise.resolve();
  const result = untilAborted(signal, ahead).then(work);
  // Includes `ahead`, so that one who gives up waiting lets nobody jump the queue.
  const tail: Promise<unknown> = Promise.allSettled([ahead, result]).then(() =>
    tails.get(key) === tail && tails.delete(key)
  );
  tails.set(key, tail);
  return result;
}
