// One turn of a harness that takes its prompt on stdin, prints its events as JSON lines, and can be resumed.

import { failure, UsageError } from "../lib/errors.ts";
import { tryParseExact } from "../lib/exact-json.ts";
import { isObject, type JsonObject } from "../lib/json.ts";
import type { HeadlessTask, Reply } from "./headless.ts";

export interface Turn extends Reply {
  /** The id by which to resume. */
  conversation?: string;
  isComplete?: boolean;
}

/** Throws unless `takeEvent` marks the turn as complete. */
export async function runTurn(
  task: HeadlessTask,
  { program, args, input }: { program: string; args: string[]; input: string },
  takeEvent: (turn: Turn, event: JsonObject) => void,
): Promise<Turn> {
  const turn: Turn = { calls: [] };
  function onLine(line: string): void {
    try {
      const event = tryParseExact(line);
      if (isObject(event)) takeEvent(turn, event);
    } catch {
      // Too large to read, and perhaps a later answer.
      Object.assign(turn, { calls: [], message: undefined });
    }
  }
  await task.launch(args, { input, onLine });
  if (turn.isComplete) return turn;
  throw failure("harness_failed", {
    en: `${program} did not complete its turn. Its output above may say why.`,
    zh: `${program} 没有完成本轮。原因可能在上面的输出中。`,
  });
}

/** For a new conversation, where the last cannot be resumed. */
export function recapOf({ message = "" }: Turn): string {
  return `You have worked on this already, so change nothing twice. You ended with:\n<reply>\n${message}\n</reply>`;
}

export function missingTask(command: string): UsageError {
  const en = `Give ${command} a task, as an argument or on stdin.`;
  return new UsageError(en, { en, zh: `请通过参数或标准输入给 ${command} 一个任务。` });
}
