// One task through `codex exec`. A correction resumes the thread, so neither a plugin nor a hook is needed.

import process from "node:process";
import { missingTask, recapOf, runTurn, type Turn } from "../../core/headless-turn.ts";
import type { Headless, HeadlessTask } from "../../core/headless.ts";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { doubtLargeNumbers } from "../../lib/exact-json.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { readStdin } from "../../lib/stdin.ts";
import { type ExecCommand, parseExec } from "./exec-command.ts";

export function createHeadless(plugin: Plugin): Headless {
  return { usage: "codex exec", matches: (name) => name === "codex", run: (task) => run(plugin, task) };
}

async function run(plugin: Plugin, task: HeadlessTask): Promise<void> {
  const command = parseExec(task.args);
  const prompt = `${await promptOf(command)}\n\n${task.instruction}`;
  const send = (args: string[], input: string): Promise<Turn> =>
    runTurn(task, { program: "codex", args, input }, (turn, event) => takeEvent(turn, event, packageName(plugin)));
  let turn = await send(command.first, prompt);
  for (let correction; (correction = task.review(turn));) {
    // An ephemeral thread cannot be resumed, so a new one is told what has happened.
    turn = command.isEphemeral || !turn.conversation
      ? await send(command.first, `${prompt}\n\n${recapOf(turn)}\n\n${correction}`)
      : await send(command.resuming(turn.conversation), correction);
  }
}

/** As Codex itself joins the argument and stdin. */
async function promptOf({ prompt, continuesThread }: ExecCommand): Promise<string> {
  const isPiped = !process.stdin.isTTY && (prompt === undefined || !continuesThread);
  const piped = prompt === "-" || isPiped ? await readStdin(MAX_MESSAGE_BYTES) : "";
  if (prompt && prompt !== "-") return piped.trim() ? `${prompt}\n\n<stdin>\n${piped.trimEnd()}\n</stdin>` : prompt;
  if (piped.trim()) return piped;
  throw missingTask("codex exec");
}

function takeEvent(turn: Turn, { type, thread_id: threadId, item }: JsonObject, server: string): void {
  if (type === "thread.started") turn.conversation = `${threadId}`;
  if (type === "turn.completed" || type === "turn.failed") turn.isComplete = type === "turn.completed";
  if (type !== "item.completed" || !isObject(item)) return;
  if (item.type === "agent_message") turn.message = `${item.text}`;
  // What came before more work was no final message.
  if (/^(command_execution|file_change|mcp_tool_call|web_search)$/.test(`${item.type}`)) turn.message = undefined;
  if (item.type === "mcp_tool_call" && item.server === server) {
    turn.calls.push({ name: `${item.tool}`, args: doubtLargeNumbers(item.arguments) });
  }
}
