// One pause for all the requests that share a rate limit.

import { setTimeout as sleep } from "node:timers/promises";
import { now } from "../clock.ts";

export class Backoff {
  #endsAt = 0;

  /** Never shortens a pause that is under way. */
  pause(ms: number): void {
    this.#endsAt = Math.max(this.#endsAt, now() + ms);
  }

  async wait(signal: AbortSignal): Promise<void> {
    while (now() < this.#endsAt) {
      await sleep(this.#endsAt - now(), undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}
