// One task through `claude -p`. A correction resumes the session, so neither a plugin nor a hook is needed.

import process from "node:process";
import { missingTask, recapOf, runTurn, type Turn } from "../../core/headless-turn.ts";
import type { Headless, HeadlessTask } from "../../core/headless.ts";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import type { Plugin } from "../../core/plugin.ts";
import { doubtLargeNumbers } from "../../lib/exact-json.ts";
import { listAt, objectAt } from "../../lib/json-at.ts";
import type { JsonObject } from "../../lib/json.ts";
import { readStdin } from "../../lib/stdin.ts";
import { IN_JSON_LINES, userMessage } from "./child.ts";
import { toolPrefix } from "./names.ts";
import { parsePrint } from "./print-command.ts";

export function createHeadless(plugin: Plugin): Headless {
  return { usage: "claude -p", matches: (name) => name === "claude", run: (task) => run(toolPrefix(plugin), task) };
}

async function run(prefix: string, task: HeadlessTask): Promise<void> {
  const { prompt: given, isEphemeral, first, lasting } = parsePrint(task.args);
  // As Claude Code itself joins the argument and stdin.
  const prompt = [given, process.stdin.isTTY ? "" : await readStdin(MAX_MESSAGE_BYTES)].filter(Boolean).join("\n");
  if (!prompt.trim()) throw missingTask("claude -p");
  function send(options: string[], texts: string[], verbatim: boolean): Promise<Turn> {
    const [args, input] = [[...options, ...IN_JSON_LINES], `${JSON.stringify(userMessage(texts, verbatim))}\n`];
    return runTurn(task, { program: "claude", args, input }, (turn, event) => takeEvent(turn, event, prefix));
  }
  // Only a message's last text is searched for an @path, and only the user's own words may name one.
  let turn = await send(first, [task.instruction, prompt], false);
  for (let correction; (correction = task.review(turn));) {
    turn = isEphemeral || !turn.conversation
      ? await send(first, [recapOf(turn), correction, prompt], false)
      : await send([...lasting, `--resume=${turn.conversation}`], [correction], true);
  }
}

function takeEvent(turn: Turn, event: JsonObject, prefix: string): void {
  if (event.type === "result") {
    const message = typeof event.result === "string" ? event.result : undefined;
    Object.assign(turn, { conversation: event.session_id, isComplete: !event.is_error, message });
  }
  if (event.type !== "assistant" || event.parent_tool_use_id) return;
  for (const block of listAt(event, "message", "content")) {
    const { name, input } = objectAt(block);
    if (`${name}`.startsWith(prefix)) {
      turn.calls.push({ name: `${name}`.slice(prefix.length), args: doubtLargeNumbers(input), roundsNumbers: true });
    }
  }
}
