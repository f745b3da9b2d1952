// One task through `opencode run`. A correction resumes the session, so the plugin need not be installed.

import process from "node:process";
import type { Headless, HeadlessTask, Reply } from "../../core/headless.ts";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import { failure, UsageError } from "../../lib/errors.ts";
import { doubtLargeNumbers } from "../../lib/exact-json.ts";
import { type Json, tryParse } from "../../lib/json.ts";
import { readStdin } from "../../lib/stdin.ts";

/** Those that say who works where, and so hold for a correction too. */
const KEPT_VALUES = /^(-[mpu]|--(model|agent|variant|dir|attach|password|username|port|log-level))(=|$)/;
const KEPT_FLAGS = /^--(no-)?(auto|yolo|dangerously-skip-permissions|pure|print-logs|thinking)(=|$)/;
const OTHER_VALUES = /^(-[sf]|--(session|file|title|command))$/;

export const headless: Headless = { usage: "opencode run", matches: (name) => name === "opencode", run };

async function run(task: HeadlessTask): Promise<void> {
  const { first, kept, hasTask } = parseRun(task.args);
  const piped = process.stdin.isTTY ? "" : await readStdin(MAX_MESSAGE_BYTES);
  if (!hasTask && !piped.trim()) {
    const en = "Give opencode run a task, as an argument or on stdin.";
    throw new UsageError(en, { en, zh: "请通过参数或标准输入给 opencode run 一个任务。" });
  }
  // OpenCode adds its stdin to the message.
  let turn = await runTurn(task, first, `${piped}\n${task.instruction}`);
  for (let correction; (correction = task.review(turn));) {
    turn = await runTurn(task, [...kept, "--session", turn.session], correction);
  }
}

/** `first` and `kept` are what follows `run`, for the first turn and for a correction. */
export function parseRun(args: string[]): { first: string[]; kept: string[]; hasTask: boolean } {
  const [first, kept, words]: [string[], string[], string[]] = [[], [], []];
  const rest = [...args];
  for (let arg; (arg = rest.shift()) !== undefined && arg !== "--";) {
    const takesValue = !arg.includes("=") && (KEPT_VALUES.test(arg) || OTHER_VALUES.test(arg) || arg === "--format");
    const option = [arg, ...rest.splice(0, takesValue ? 1 : 0)];
    const isWord = !arg.startsWith("-");
    if (isWord) words.push(arg);
    if (KEPT_VALUES.test(arg) || KEPT_FLAGS.test(arg)) kept.push(...option);
    if (!/^--format(=|$)/.test(arg) && !(isWord && words.length === 1)) first.push(...option);
  }
  if (words[0] !== "run") {
    const en = "Only `opencode run` can be driven. Put run after opencode.";
    throw new UsageError(en, { en, zh: "只能驱动 `opencode run`。请在 opencode 之后加上 run。" });
  }
  const hasTask = words.length + rest.length > 1 || first.some((arg) => /^--command(=|$)/.test(arg));
  return { first: rest.length > 0 ? [...first, "--", ...rest] : first, kept, hasTask };
}

type Event = { type?: string; sessionID: string; part?: { text?: string; tool: string; state: { input: Json } } };

async function runTurn(task: HeadlessTask, args: string[], input: string): Promise<Reply & { session: string }> {
  const turn: Reply & { session: string } = { calls: [], session: "" };
  function onLine(line: string): void {
    const { type, sessionID, part } = Object(tryParse(line)) as Event;
    if (type === "step_finish") turn.session = sessionID;
    if (type === "text") turn.message = (turn.message ?? "") + part?.text;
    // What came before more work was no final message.
    if (type === "step_start" || type === "tool_use") turn.message = undefined;
    if (type === "tool_use" && part) turn.calls.push({ name: part.tool, args: doubtLargeNumbers(part.state.input) });
  }
  await task.launch(["run", "--format", "json", ...args], { input, onLine });
  if (turn.session) return turn;
  throw failure("harness_failed", {
    en: "opencode did not complete its turn. Its output above may say why.",
    zh: "opencode 没有完成本轮。原因可能在上面的输出中。",
  });
}
