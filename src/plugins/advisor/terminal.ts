// A person at a terminal: asking them, and showing advice as it comes. Only the advice goes to stdout.

import process from "node:process";
import { quoted, type User } from "../../core/user.ts";
import { now } from "../../lib/clock.ts";
import { print, remark } from "../../lib/print.ts";
import { clip, visible } from "../../lib/text.ts";

const CLEAR_LINE = "\r\u001b[K";

/** Undefined unless a person both sees the prompt and types the answer. */
export function terminalUser(signal: AbortSignal): User | undefined {
  if (!process.stderr.isTTY || !process.stdin.isTTY) return undefined;
  return {
    language: "en",
    async approve({ question, facts, text }) {
      // The facts last, where a long text cannot push them out of sight.
      remark(`${visible([...quoted(text), "", ...facts].join("\n"))}\n${question} [y/N] `);
      const { createInterface } = process.getBuiltinModule("node:readline/promises");
      const lines = createInterface({ input: process.stdin, terminal: false, signal });
      for await (const line of lines) {
        lines.close();
        return /^y(es)?$/i.test(line.trim()) ? "send" : "deny";
      }
      remark("\n");
      return "unanswered";
    },
  };
}

export class LiveAdvice {
  #shown = "";
  #isThinking = false;
  #ticker?: ReturnType<typeof setInterval>;

  /** Counts the seconds until the first words. */
  wait(model: string): void {
    if (!process.stderr.isTTY) return;
    const started = now();
    const tick = (): void => {
      const seconds = Math.round((now() - started) / 1000);
      const name = visible(clip(model, 50));
      const state = this.#isThinking ? `${name} is thinking` : `Waiting for ${name}`;
      remark(`${CLEAR_LINE}${state}… ${seconds} s`);
    };
    tick();
    this.#ticker = setInterval(tick, 1000);
  }

  think(): void {
    this.#isThinking = true;
  }

  add(text: string): void {
    if (!process.stdout.isTTY || !text) return;
    this.#stopWaiting();
    this.#shown += text;
    // A terminal that has closed ends the call by its signal.
    print(visible(text)).catch(() => {});
  }

  /** Writes what is still missing of the finished advice. A pipe gets all of it now, unchanged. */
  async finish(advice: string): Promise<void> {
    this.#stopWaiting();
    // What looked like advice may turn out to have been reasoning.
    const rest = advice.startsWith(this.#shown) ? advice.slice(this.#shown.length) : `\n\n---\n\n${advice}`;
    const ending = (advice || this.#shown) && !advice.endsWith("\n") ? "\n" : "";
    if (rest + ending) await print((process.stdout.isTTY ? visible(rest) : rest) + ending);
  }

  #stopWaiting(): void {
    if (this.#ticker) remark(CLEAR_LINE);
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}
