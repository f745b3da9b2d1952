// Paces requests that go side by side: how many at once, how many a minute, and one pause for all when told to wait.

import { setMaxListeners } from "node:events";
import { now } from "../../lib/clock.ts";
import { Backoff } from "../../lib/http/backoff.ts";

/** Under the 16 that Laya admits, and enough to reach TypeSafe's limit at its usual latency. */
export const MOST_AT_ONCE = 12;
/** A minute, and a second for requests that arrive closer together than they left. */
const WINDOW_MS = 61_000;
/** After the service was busy, this many rounds must pass before one more request goes at once. */
const CALM_ROUNDS = 8;

export class Pace {
  readonly #perMinute: number;
  readonly #backoff = new Backoff();
  readonly #waiting: (() => void)[] = [];
  readonly #sentAt: number[] = [];
  #width = MOST_AT_ONCE;
  #running = 0;
  #doneSinceBusy = 0;

  constructor(perMinute = Infinity) {
    this.#perMinute = perMinute;
  }

  /** Runs one request with its retries. Its signal ends with a `TimeoutError` after `ms`, not counting its waits here. */
  async run<T>(
    parent: AbortSignal,
    ms: number,
    send: (backoff: Backoff, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    parent.throwIfAborted();
    const controller = new AbortController();
    const follow = (): void => controller.abort(parent.reason);
    setMaxListeners(0, parent);
    parent.addEventListener("abort", follow);
    let [hasPlace, isRetry, startedAt] = [false, false, 0];
    let timer: NodeJS.Timeout | undefined;

    const stopClock = (): void => {
      if (timer) ms -= now() - startedAt;
      clearTimeout(timer);
      timer = undefined;
    };
    const leave = (): void => {
      stopClock();
      if (hasPlace) this.#running--;
      hasPlace = false;
      this.#admit();
    };
    const backoff = Object.assign(new Backoff(), {
      wait: async (signal: AbortSignal): Promise<void> => {
        stopClock();
        if (!hasPlace) await this.#place(isRetry);
        hasPlace = isRetry = true;
        await this.#turn(signal);
        startedAt = now();
        timer = setTimeout(() => controller.abort(new DOMException("The deadline passed", "TimeoutError")), ms);
      },
      pause: (pauseMs: number): void => {
        this.#backoff.pause(pauseMs);
        // The others that are under way are as many as the service may be taking.
        this.#width = Math.max(1, Math.min(this.#width, this.#running - 1));
        this.#doneSinceBusy = 0;
        leave();
      },
    });
    try {
      return await send(backoff, controller.signal);
    } finally {
      parent.removeEventListener("abort", follow);
      if (++this.#doneSinceBusy > CALM_ROUNDS * this.#width) this.#width = Math.min(this.#width + 1, MOST_AT_ONCE);
      leave();
    }
  }

  /** A retry goes first, while the service has room for it. */
  #place(isRetry: boolean): Promise<void> {
    return new Promise((admit) => {
      if (isRetry) this.#waiting.unshift(admit);
      else this.#waiting.push(admit);
      this.#admit();
    });
  }

  #admit(): void {
    while (this.#running < this.#width && this.#waiting.length > 0) {
      this.#running++;
      this.#waiting.shift()?.();
    }
  }

  async #turn(signal: AbortSignal): Promise<void> {
    while (true) {
      await this.#backoff.wait(signal);
      if (this.#perMinute === Infinity) return;
      const time = now();
      while (this.#sentAt.length > 0 && this.#sentAt[0]! + WINDOW_MS <= time) this.#sentAt.shift();
      if (this.#sentAt.length < this.#perMinute) return void this.#sentAt.push(time);
      this.#backoff.pause(this.#sentAt[0]! + WINDOW_MS - time);
    }
  }
}
