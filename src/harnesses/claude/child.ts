// A short-lived Claude Code with no hooks, MCP servers or saved session, spoken to in JSON lines.

import { PassThrough } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import { untilAborted, withDeadline } from "../../lib/abort.ts";
import { objectAt } from "../../lib/json-at.ts";
import { type JsonObject, tryParse } from "../../lib/json.ts";
import { readLines } from "../../lib/lines.ts";
import { startProgram, type Surroundings } from "../../lib/programs.ts";

export const IN_JSON_LINES = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"];
const ALONE = ["-p", "--strict-mcp-config", "--no-session-persistence", '--settings={"disableAllHooks":true}'];
const DEADLINE_MS = 20_000;

export interface Child {
  send(message: object): void;
  /** The next line that it prints. Throws once it has ended. */
  next(): Promise<JsonObject>;
  /** A control request, which reaches no model. */
  ask(subtype: string, more?: object): Promise<JsonObject>;
  stop(): void;
}

export function startChild(args: string[], cancelled: AbortSignal, { cwd, env }: Surroundings): Child {
  const claude = startProgram("claude", [...ALONE, ...IN_JSON_LINES, ...args], cancelled, {
    cwd,
    env: { ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  });
  const printed = new PassThrough({ objectMode: true });
  const lines = printed[Symbol.asyncIterator]();
  const stop = (): void => void claude.kill();
  const send = (message: object): void => void claude.stdin.write(`${JSON.stringify(message)}\n`);
  claude.stdin.on("error", stop);
  claude.on("error", stop).on("close", () => printed.end());
  readLines(claude.stdout, MAX_MESSAGE_BYTES, { line: (line) => printed.write(line), oversized: stop });

  async function next(): Promise<JsonObject> {
    const { done, value } = await lines.next();
    cancelled.throwIfAborted();
    if (done) throw new Error("it ended without an answer; check that `claude` starts, and run `claude update`");
    return objectAt(tryParse(value));
  }

  const ask: Child["ask"] = (subtype, more) =>
    withDeadline(cancelled, DEADLINE_MS, async (signal) => {
      send({ type: "control_request", request_id: subtype, request: { subtype, ...more } });
      while (true) {
        const reply = objectAt(await untilAborted(signal, next()), "response");
        if (reply.request_id !== subtype) continue;
        if (reply.subtype === "success") return objectAt(reply.response);
        throw new Error(`it refused ${subtype}; run \`claude update\``);
      }
    });

  return { send, next, ask, stop };
}

/** Claude Code sends a `verbatim` message as it is. In another it runs a leading /command and attaches each @path. */
export function userMessage(texts: string[], verbatim: boolean): object {
  const content = texts.map((text) => ({ type: "text", text }));
  return { type: "user", message: { role: "user", content }, client_composed: verbatim || undefined };
}
