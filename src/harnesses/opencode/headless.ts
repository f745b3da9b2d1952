// One task through `opencode run`. A correction resumes the session, so the plugin need not be installed.

import process from "node:process";
import { missingTask, runTurn, type Turn } from "../../core/headless-turn.ts";
import type { Headless, HeadlessTask } from "../../core/headless.ts";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import { UsageError } from "../../lib/errors.ts";
import { doubtLargeNumbers } from "../../lib/exact-json.ts";
import { objectAt } from "../../lib/json-at.ts";
import type { JsonObject } from "../../lib/json.ts";
import { readStdin } from "../../lib/stdin.ts";

/** Those that say who works where, and so hold for a correction too. */
const KEPT_VALUES = /^(-[mpu]|--(model|agent|variant|dir|attach|password|username|port|log-level))(=|$)/;
const KEPT_FLAGS = /^--(no-)?(auto|yolo|dangerously-skip-permissions|pure|print-logs|thinking)(=|$)/;
const OTHER_VALUES = /^(-[sf]|--(session|file|title|command))$/;

export const headless: Headless = { usage: "opencode run", matches: (name) => name === "opencode", run };

async function run(task: HeadlessTask): Promise<void> {
  const { first, kept, hasTask } = parseRun(task.args);
  const piped = process.stdin.isTTY ? "" : await readStdin(MAX_MESSAGE_BYTES);
  if (!hasTask && !piped.trim()) throw missingTask("opencode run");
  const take = (args: string[], input: string): Promise<Turn> =>
    runTurn(task, { program: "opencode", args: ["run", "--format", "json", ...args], input }, takeEvent);
  // OpenCode adds its stdin to the message.
  let turn = await take(first, `${piped}\n${task.instruction}`);
  for (let correction; (correction = task.review(turn));) {
    turn = await take([...kept, "--session", `${turn.conversation}`], correction);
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

function takeEvent(turn: Turn, event: JsonObject): void {
  const [{ type, sessionID }, { text, tool }] = [event, objectAt(event, "part")];
  if (type === "step_finish") Object.assign(turn, { conversation: sessionID, isComplete: true });
  if (type === "text") turn.message = `${turn.message ?? ""}${text}`;
  // What came before more work was no final message.
  if (type === "step_start" || type === "tool_use") turn.message = undefined;
  if (type !== "tool_use") return;
  turn.calls.push({
    name: `${tool}`,
    args: doubtLargeNumbers(objectAt(event, "part", "state").input),
    roundsNumbers: true,
  });
}
