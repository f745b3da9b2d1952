// Whether an agent that stops is only waiting: DSH wakes it when a subagent in the background has finished.

import type { Agent, Context, Dispose } from "./services.ts";

export class Subagents {
  readonly #ctx: Context;
  readonly #running = new Set<string>();
  readonly #listeners: Dispose[];

  constructor(ctx: Context, parent: Agent) {
    this.#ctx = ctx;
    // On the parent's own context, these tell only of its children.
    this.#listeners = [
      parent.ctx.on("subagent/start", ({ id }) => void this.#running.add(id)),
      parent.ctx.on("subagent/end", ({ id }) => void this.#running.delete(id)),
    ];
  }

  willWakeParent(): boolean {
    // Headless DSH 0.1 exits without waiting.
    if (this.#ctx.get("headlessStartup") && !this.#ctx.get("subagents")?.waitForChildren) return false;
    return [...this.#running].some((id) => !isParked(this.#ctx.get("agents")?.get(id)));
  }

  dispose(): void {
    for (const stop of this.#listeners) stop();
  }
}

/** An interrupted child with messages left stays as it is until someone writes to it. */
function isParked(child: Agent | undefined): boolean {
  return child?.status === "idle" && child.inbox.nextTurn.length + child.inbox.nextStep.length > 0;
}
