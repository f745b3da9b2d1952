// Tells a client that ran out of time from one that wants the work stopped. What is paid for should still be recorded.

import { now } from "../lib/clock.ts";

/** Between the client's clock and ours. A person who interrupts within it is taken for the limit. */
const SLACK_MS = 1500;

/** The time that a client counts against its calls, which stands still while it asks a person. */
export class ClientClock {
  #pausedMs = 0;
  #pausedAt = 0;
  readonly #prompts = new Set<unknown>();

  now(): number {
    return (this.#prompts.size > 0 ? this.#pausedAt : now()) - this.#pausedMs;
  }

  asked(id: unknown): void {
    if (this.#prompts.size === 0) this.#pausedAt = now();
    this.#prompts.add(id);
  }

  answered(id: unknown): void {
    if (this.#prompts.delete(id) && this.#prompts.size === 0) this.#pausedMs += now() - this.#pausedAt;
  }

  /** Follows `cancelled`, unless its reason names a timeout, or it comes just as `limitMs` runs out. */
  unlessTimedOut(cancelled: AbortSignal, limitMs = Infinity): AbortSignal {
    const [stop, endsAt] = [new AbortController(), this.now() + limitMs];
    cancelled.addEventListener("abort", () => {
      const isTimeout = /timed out|timeout/i.test(cancelled.reason) || Math.abs(this.now() - endsAt) < SLACK_MS;
      if (!isTimeout) stop.abort();
    });
    return stop.signal;
  }
}
