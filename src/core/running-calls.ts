// The calls under way in one adapter, so that shutting down can stop them and wait until they have ended.

import { closeConnections } from "../lib/http/pool.ts";

export class RunningCalls {
  readonly #calls = new Map<AbortController, Promise<unknown>>();

  /** `work`'s signal aborts with `cancelled` or on `stop`. */
  async run<T>(work: (signal: AbortSignal) => Promise<T>, cancelled?: AbortSignal): Promise<T> {
    const controller = new AbortController();
    const cancel = (): void => controller.abort();
    if (cancelled?.aborted) cancel();
    cancelled?.addEventListener("abort", cancel);
    const result = work(controller.signal);
    this.#calls.set(controller, result);
    try {
      return await result;
    } finally {
      this.#calls.delete(controller);
      cancelled?.removeEventListener("abort", cancel);
    }
  }

  async stop(): Promise<void> {
    for (const controller of this.#calls.keys()) controller.abort();
    await Promise.allSettled(this.#calls.values());
    closeConnections();
  }
}
