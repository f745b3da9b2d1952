// `maxCalls`. Each send claims the next numbered file, which only one process can create.

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "../../core/host.ts";
import { claimFile } from "../../lib/files.ts";
import { NotSent } from "./outcome.ts";
import { digest, stored } from "./records.ts";

const HOUR_MS = 3_600_000;

export class Budget {
  readonly folder: string;
  readonly #call: Call;
  readonly #maxCalls: number;

  constructor(call: Call, maxCalls: number) {
    const { id, named } = call.conversation;
    this.folder = join(call.dataDir(), "budget", named ? digest(id) : "hourly");
    this.#call = call;
    this.#maxCalls = maxCalls;
  }

  left(): number {
    return stored(this.#call, () => this.#leftAfter(this.#lastSlot()));
  }

  assertLeft(): void {
    if (this.left() === 0) throw this.#exhausted();
  }

  spend(requestId: string): void {
    const spent = stored(this.#call, () => {
      for (let last = this.#lastSlot(); this.#leftAfter(last) > 0; last++) {
        if (claimFile(join(this.folder, String(last + 1)), requestId)) return true;
      }
      return false;
    });
    if (!spent) throw this.#exhausted();
  }

  #lastSlot(): number {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.reduce((last, name) => Math.max(last, Number(name) || 0), 0);
  }

  #leftAfter(last: number): number {
    if (this.#call.conversation.named) return Math.max(0, this.#maxCalls - last);
    let recent = 0;
    const sentAt = (slot: number): number =>
      statSync(join(this.folder, String(slot)), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    while (recent < this.#maxCalls && Date.now() - sentAt(last - recent) < HOUR_MS) recent++;
    return this.#maxCalls - recent;
  }

  #exhausted(): NotSent {
    const span = this.#call.conversation.named ? "this conversation" : "the past hour";
    return new NotSent(
      "budget_exhausted",
      `All ${this.#maxCalls} calls of ${span} are spent (maxCalls). Go on without the advisor.`,
    );
  }
}
