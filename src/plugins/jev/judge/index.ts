// `judge`: asks a rubric of many items side by side, and prints their lines in order.

import process from "node:process";
import type { Invocation, Output } from "../../../core/command.ts";
import { untilAborted } from "../../../lib/abort.ts";
import { errorText, failure, TooLargeError, toPluginError, UsageError } from "../../../lib/errors.ts";
import { stringifyExact } from "../../../lib/exact-json.ts";
import { print, remark } from "../../../lib/print.ts";
import { systemLanguage } from "../../../lib/system-language.ts";
import { type Answers, answersTo, assertSendable, undescribedLevels } from "../evaluate.ts";
import { SetupError } from "../failures.ts";
import { MOST_AT_ONCE } from "../pace.ts";
import type { Questions } from "../questions.ts";
import { type Receipt, Session } from "../session.ts";
import type { Settings } from "../settings.ts";
import { type Bound, readBounds, readRubric, unusableRubric } from "./rubric.ts";
import { filesOf, linesOf, type Source } from "./sources.ts";

/** Items held at a time. More than are sent at once, so that one slow answer does not idle the rest. */
const AHEAD = 8 * MOST_AT_ONCE;
/** After this many failed requests in a row, the service is taken to be down. */
const MAX_FAILURES = 3 * MOST_AT_ONCE;
const CLEAR_LINE = "\r\x1b[K";

interface Line {
  answers?: Answers;
  /** The bounds that it breaks. */
  failed?: string[];
  error?: string;
}

export async function judge(
  { host, operands: [rubric = "", ...files], options }: Invocation<Settings>,
): Promise<Output> {
  const questions = readRubric(rubric);
  const bounds = readBounds(options, questions);
  if (files.length === 0 && process.stdin.isTTY) {
    const en = "Name the files to judge, or pipe in JSON lines.";
    throw new UsageError(en, { en, zh: "请指定要评判的文件，或通过管道传入 JSON 行。" });
  }
  const stop = new AbortController();
  const call = { ...host, signal: stop.signal, workspace: process.cwd(), conversation: { id: "judge", named: false } };
  const session = await Session.open(call);
  const faults = undescribedLevels(questions, session.route);
  if (faults.length > 0) throw unusableRubric(rubric, faults);

  process.once("SIGINT", () => stop.abort(failure("cancelled", { en: "Interrupted.", zh: "已中断。" })));
  const run = new Run(questions, bounds, session, stop);
  try {
    await untilAborted(stop.signal, run.all(files.length > 0 ? filesOf(files, call, session) : linesOf(process.stdin)));
  } finally {
    const summary = `${run.tally()}${costOf(session.receipt())}\n`;
    await remark(process.stderr.isTTY ? CLEAR_LINE + summary : summary);
  }
  return { text: "", failed: run.hasFailed() };
}

class Run {
  readonly #questions: Questions;
  readonly #bounds: Bound[];
  readonly #session: Session;
  readonly #stop: AbortController;
  readonly #count = { items: 0, failed: 0, unanswered: 0 };
  #failuresInARow = 0;

  constructor(questions: Questions, bounds: Bound[], session: Session, stop: AbortController) {
    this.#questions = questions;
    this.#bounds = bounds;
    this.#session = session;
    this.#stop = stop;
  }

  async all(sources: AsyncIterable<Source>): Promise<void> {
    const printing: Promise<void>[] = [];
    for await (const source of sources) {
      if (this.#stop.signal.aborted) return;
      const [{ name }, line, before] = [source, this.#lineOf(source), printing.at(-1)];
      printing.push(Promise.all([line, before]).then(([line]) => this.#print({ ...name, ...line })));
      if (printing.length >= AHEAD) await printing.shift();
    }
    await printing.at(-1);
  }

  hasFailed(): boolean {
    return this.#count.failed + this.#count.unanswered > 0;
  }

  tally(): string {
    const { items, failed, unanswered } = this.#count;
    return {
      en: `${items} judged, ${failed} out of bounds, ${unanswered} with no usable answer.`,
      zh: `已评判 ${items} 项，${failed} 项超出界限，${unanswered} 项没有可用的回答。`,
    }[systemLanguage()];
  }

  async #lineOf(source: Source): Promise<Line> {
    if ("error" in source) return { error: errorText(source.error) };
    try {
      assertSendable(source.state, this.#questions);
      const { answers, truncated } = await answersTo(source.state, this.#questions, this.#session);
      this.#failuresInARow = 0;
      if (truncated) return { error: errorText(new TooLargeError("truncated", truncated)) };
      const failed = this.#bounds.filter((bound) => bound.isBroken(answers)).map(({ text }) => text);
      return { answers, failed: failed.length > 0 ? failed : undefined };
    } catch (error) {
      const isItemsFault = error instanceof TooLargeError || toPluginError(error).code === "invalid_arguments";
      // Every other item would fail in the same way.
      if (error instanceof SetupError || (!isItemsFault && ++this.#failuresInARow >= MAX_FAILURES)) {
        this.#stop.abort(error);
      }
      return { error: errorText(error) };
    }
  }

  async #print(line: Line): Promise<void> {
    if (this.#stop.signal.aborted) return;
    this.#count.items++;
    if (line.error || Object.values(line.answers ?? {}).some((answer) => "error" in answer)) this.#count.unanswered++;
    else if (line.failed) this.#count.failed++;
    if (process.stderr.isTTY) remark(CLEAR_LINE);
    if (!await print(`${stringifyExact(line)}\n`).catch((error) => this.#stop.abort(error))) {
      // Nobody reads on, so further requests would be paid for in vain.
      this.#stop.abort(
        failure("output_closed", { en: "Stopped, as the output was closed.", zh: "输出已关闭，已停止。" }),
      );
    }
    if (process.stderr.isTTY) remark(this.tally());
  }
}

function costOf({ usage, masked }: Receipt): string {
  const { input_tokens: input = 0, output_tokens: output = 0 } = usage ?? {};
  const tokens = {
    en: ` Used ${input} input and ${output} output tokens.`,
    zh: `Token：输入 ${input}，输出 ${output}。`,
  };
  return tokens[systemLanguage()] + (masked ? ` ${masked}` : "");
}
