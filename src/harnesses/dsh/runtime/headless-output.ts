// The standard output of a headless run that has an answer tool. DSH prints the model's last prose there and never a
// tool's result, and a run may take several turns. So all else goes to stderr, and the last answer is printed at the end.

import process from "node:process";
import { stringifyExact } from "../../../lib/exact-json.ts";
import type { Json } from "../../../lib/json.ts";
import type { Context } from "./services.ts";

/** For what the web app shows in the conversation, and a headless run nowhere. */
export function tellHeadless(ctx: Context, text: string): void {
  if (ctx.get("headlessStartup")) console.error(text);
}

export class HeadlessOutput {
  readonly #write = process.stdout.write;

  constructor() {
    process.stdout.write = process.stderr.write.bind(process.stderr);
  }

  /** Settles once a slow reader has it all, since DSH then exits outright. */
  finish(answer: Json | undefined): Promise<void> {
    process.stdout.write = this.#write;
    return new Promise((done) =>
      process.stdout.write(answer === undefined ? "" : `${stringifyExact(answer)}\n`, () => done())
    );
  }
}
