// Deadlines and cancellation that leave no timer or listener behind.

import { setMaxListeners } from "node:events";

/** Runs `work` with a signal that aborts with `parent`, or with a `TimeoutError` after `ms`. */
export async function withDeadline<T>(
  parent: AbortSignal,
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent.throwIfAborted();
  const controller = new AbortController();
  // Concurrent requests share the signal, and more than ten would print a warning.
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(parent.reason);
  const timer = setTimeout(() => controller.abort(new DOMException("The deadline passed", "TimeoutError")), ms);
  parent.addEventListener("abort", follow);
  try {
    return await work(controller.signal);
  } catch (error) {
    // Stops whatever else `work` had started.
    controller.abort(error);
    throw error;
  } finally {
    clearTimeout(timer);
    parent.removeEventListener("abort", follow);
  }
}

/** Stops waiting for a promise that knows nothing of `signal`. */
export function untilAborted<T>(signal: AbortSignal, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}

export function isTimeout(error: unknown): boolean {
  return error instanceof DOMException && error.name === "TimeoutError";
}
