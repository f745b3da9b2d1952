// One task through `codex exec`. A correction resumes the thread, so neither a plugin nor a hook is needed.

import process from "node:process";
import type { Headless, HeadlessTask, Reply } from "../../core/headless.ts";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { failure, UsageError } from "../../lib/errors.ts";
import { doubtLargeNumbers, tryParseExact } from "../../lib/exact-json.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { readStdin } from "../../lib/stdin.ts";
import { type ExecCommand, parseExec } from "./exec-command.ts";

type Turn = Reply & { threadId?: string; isComplete?: boolean };

export function createHeadless(plugin: Plugin): Headless {
  return { usage: "codex exec", matches: (name) => name === "codex", run: (task) => run(plugin, task) };
}

async function run(plugin: Plugin, task: HeadlessTask): Promise<void> {
  const command = parseExec(task.args);
  const prompt = `${await promptOf(command)}\n\n${task.instruction}`;
  let turn = await runTurn(plugin, task, command.first, prompt);
  for (let correction; (correction = task.review(turn));) {
    // An ephemeral thread cannot be resumed, so a new one is told what has happened.
    turn = command.isEphemeral || !turn.threadId
      ? await runTurn(plugin, task, command.first, `${prompt}\n\n${recapOf(turn)}\n\n${correction}`)
      : await runTurn(plugin, task, command.resuming(turn.threadId), correction);
  }
}

/** As Codex itself joins the argument and stdin. */
async function promptOf({ prompt, continuesThread }: ExecCommand): Promise<string> {
  const isPiped = !process.stdin.isTTY && (prompt === undefined || !continuesThread);
  const piped = prompt === "-" || isPiped ? await readStdin(MAX_MESSAGE_BYTES) : "";
  if (prompt && prompt !== "-") return piped.trim() ? `${prompt}\n\n<stdin>\n${piped.trimEnd()}\n</stdin>` : prompt;
  if (piped.trim()) return piped;
  const en = "Give codex exec a task, as an argument or on stdin.";
  throw new UsageError(en, { en, zh: "请通过参数或标准输入给 codex exec 一个任务。" });
}

function recapOf({ message = "" }: Turn): string {
  return `You have worked on this already, so change nothing twice. You ended with:\n<reply>\n${message}\n</reply>`;
}

async function runTurn(plugin: Plugin, task: HeadlessTask, args: string[], input: string): Promise<Turn> {
  const turn: Turn = { calls: [] };
  function onLine(line: string): void {
    try {
      const event = tryParseExact(line);
      if (isObject(event)) takeEvent(turn, event, packageName(plugin));
    } catch {
      // Too large to read, and perhaps a later answer.
      Object.assign(turn, { calls: [], message: undefined });
    }
  }
  await task.launch(args, { input, onLine });
  if (turn.isComplete) return turn;
  throw failure("harness_failed", {
    en: "codex did not complete its turn. Its output above may say why.",
    zh: "codex 没有完成本轮。原因可能在上面的输出中。",
  });
}

function takeEvent(turn: Turn, { type, thread_id: threadId, item }: JsonObject, server: string): void {
  if (type === "thread.started") turn.threadId = `${threadId}`;
  if (type === "turn.completed" || type === "turn.failed") turn.isComplete = type === "turn.completed";
  if (type !== "item.completed" || !isObject(item)) return;
  if (item.type === "agent_message") turn.message = `${item.text}`;
  // What came before more work was no final message.
  if (/^(command_execution|file_change|mcp_tool_call|web_search)$/.test(`${item.type}`)) turn.message = undefined;
  if (item.type === "mcp_tool_call" && item.server === server) {
    turn.calls.push({ name: `${item.tool}`, args: doubtLargeNumbers(item.arguments) });
  }
}
