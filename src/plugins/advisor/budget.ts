// `maxCalls`. Each send claims the next numbered file, which only one process can create.

import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "../../core/host.ts";
import { claimFile, discardFile } from "../../lib/files.ts";
import { namesIn } from "../../lib/homes.ts";
import { NotSent } from "./outcome.ts";
import { digest, stored } from "./records.ts";

const HOUR_MS = 3_600_000;
/** A slot from further ahead than this was claimed before the clock was set back. */
const CLOCK_SLACK_MS = 60_000;
/** Marks a slot that was given back. Deleting it would let two processes claim the same place in the count. */
const REFUNDED = ".refunded";

export class Budget {
  readonly folder: string;
  readonly #call: Call;
  readonly #maxCalls: number;
  #slot?: string;

  constructor(call: Call, maxCalls: number) {
    const { id, named } = call.conversation;
    this.folder = join(call.dataDir(), "budget", named ? digest(id) : "hourly");
    this.#call = call;
    this.#maxCalls = maxCalls;
  }

  left(): number {
    return stored(this.#call, () => this.#survey().left);
  }

  assertLeft(): void {
    if (this.left() === 0) throw this.exhausted();
  }

  spend(requestId: string): void {
    this.#slot = stored(this.#call, () => {
      for (let now = this.#survey(); now.left > 0; now = this.#survey()) {
        const slot = join(this.folder, String(now.last + 1));
        if (!claimFile(slot, requestId)) continue;
        // By the clock that will judge it, which a network drive does not share.
        utimesSync(slot, new Date(Date.now()), new Date(Date.now()));
        return slot;
      }
    });
    if (!this.#slot) throw this.exhausted();
  }

  /** For a request that never left the machine. False if there was nothing to give back. */
  refund(): boolean {
    try {
      return !!this.#slot && claimFile(this.#slot + REFUNDED, "");
    } catch {
      // The call stays spent, and its own failure is the one to report.
      return false;
    }
  }

  exhausted(): NotSent {
    const span = this.#call.conversation.named ? "this conversation" : "the past hour";
    return new NotSent(
      "budget_exhausted",
      `All ${this.#maxCalls} calls of ${span} are spent (maxCalls). Go on without the advisor.`,
    );
  }

  /** Also deletes the slots that have run out, but for the last, from which the numbers go on. */
  #survey(): { last: number; left: number } {
    const names = new Set(namesIn(this.folder));
    const slots = [...names].filter((name) => /^\d+$/.test(name));
    const last = slots.reduce((most, name) => Math.max(most, Number(name)), 0);
    let spent = 0;
    for (const name of slots) {
      const slot = join(this.folder, name);
      const isRefunded = names.has(name + REFUNDED);
      if (this.#call.conversation.named || isOfThisHour(slot)) {
        spent += isRefunded ? 0 : 1;
      } else if (Number(name) < last) {
        (isRefunded ? [slot, slot + REFUNDED] : [slot]).forEach(discardFile);
      }
    }
    return { last, left: Math.max(0, this.#maxCalls - spent) };
  }
}

function isOfThisHour(slot: string): boolean {
  const age = Date.now() - (statSync(slot, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return age > -CLOCK_SLACK_MS && age < HOUR_MS;
}
