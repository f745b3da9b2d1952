// JSON-RPC on stdio around tmcp, adding what it leaves to a transport: session, `_meta`, progress and cancellation.

import process from "node:process";
import type { McpServer } from "tmcp";
import type { McpRequest } from "../core/harness.ts";
import { MAX_MESSAGE_BYTES } from "../core/invoke.ts";
import { RunningCalls } from "../core/running-calls.ts";
import { doubtLargeNumbers, ExcessError, roundNumbers, tryParseExact } from "../lib/exact-json.ts";
import { isObject, type Json, type JsonObject, tryParse } from "../lib/json.ts";
import { readLines } from "../lib/lines.ts";
import { withStopSignal } from "../lib/signals.ts";
import { ClientClock } from "./timeouts.ts";

/** How long calls may go on after stdin ends, as when requests are piped in. */
const GRACE_MS = 1000;
const PROGRESS_EVERY_MS = 10_000;

// A type, not an interface: tmcp wants an index signature.
export type RequestContext = {
  signal: AbortSignal;
  meta: JsonObject;
  /** The client's `initialize` parameters. */
  client: JsonObject;
};

export type Server = McpServer<Passthrough, RequestContext>;

/** A Standard Schema that accepts anything, since `invoke` does the checking. */
export interface Passthrough {
  "~standard": {
    version: 1;
    vendor: string;
    validate(value: unknown): { value: JsonObject };
    types?: { input: JsonObject; output: JsonObject };
  };
  jsonSchema: JsonObject;
}

export function send(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

/** Resolves once the client has gone and every call has stopped. `limitOf` gives a client's `callLimitMs`. */
export async function connect(
  server: Server,
  limitOf: (request: McpRequest) => number | undefined,
  onReady: () => void,
): Promise<void> {
  const [running, clock] = [new RunningCalls(), new ClientClock()];
  const pending = new Map<Json | undefined, AbortController>();
  let client: JsonObject = {};
  let onIdle: (() => void) | undefined;

  async function answer(request: JsonObject, params: JsonObject): Promise<void> {
    const cancellation = new AbortController();
    const meta = isObject(params._meta) ? params._meta : {};
    pending.set(request.id, cancellation);
    const progress = reportProgress(meta.progressToken, cancellation.signal);
    try {
      const receive = async (signal: AbortSignal): Promise<object | undefined> =>
        await server.receive(request as never, { custom: { signal, meta, client } });
      const response = await running.run(receive, clock.unlessTimedOut(cancellation.signal, limitOf({ meta, client })));
      if (cancellation.signal.aborted) return;
      if (response) send(response);
      // tmcp gives nothing for a request that it cannot read, and the client would wait for ever.
      else refuse(request.id, -32600, "Invalid request: check its id, its params and any progressToken");
    } catch {
      refuse(request.id, -32600, "Invalid request");
    } finally {
      clearInterval(progress);
      pending.delete(request.id);
      if (pending.size === 0) onIdle?.();
    }
  }

  function handle(line: string): void {
    const text = line.trim();
    if (!text) return;
    const message = readMessage(text);
    if (message instanceof ExcessError) return refuseOversized(text.slice(0, 1024), text.slice(-1024), message.message);
    if (message === undefined) return refuse(null, -32700, "Parse error: send one JSON message a line");
    if (!isObject(message)) return refuse(null, -32600, "Invalid request");
    const params = isObject(message.params) ? message.params : {};
    if ("result" in message || "error" in message) {
      clock.answered(message.id);
      return takeResponse(server, message);
    }
    if (message.method === "notifications/cancelled") {
      return pending.get(params.requestId)?.abort(JSON.stringify(params.reason));
    }
    if (message.method === "notifications/initialized") return onReady();
    if (message.id === undefined) return;
    // On the stateless revision, asking the person would run a handler twice.
    if (message.method === "server/discover") return refuse(message.id, -32601, "Method not found");
    if (message.method === "initialize") client = params;
    void answer(message, params);
  }

  server.on("send", ({ request }) => {
    if ("id" in request) clock.asked(request.id);
    send(request);
  });
  readLines(process.stdin, MAX_MESSAGE_BYTES, { line: handle, oversized: refuseOversized });
  await withStopSignal(async (stopped) => {
    await new Promise<void>((gone) => {
      process.stdout.on("error", () => gone());
      stopped.addEventListener("abort", () => gone());
      process.stdin.on("error", () => gone()).on("end", () => {
        if (pending.size === 0) gone();
        onIdle = gone;
        setTimeout(gone, GRACE_MS);
      });
    });
    await running.stop();
  });
}

/** Only a call's arguments keep their digits. */
function readMessage(text: string): Json | ExcessError | undefined {
  try {
    const message = tryParseExact(text);
    if (!isObject(message) || !isObject(message.params) || !message.params.arguments) return roundNumbers(message);
    const { arguments: sent, ...params } = message.params;
    return { ...roundNumbers({ ...message, params }), params: { ...params, arguments: doubtLargeNumbers(sent) } };
  } catch (error) {
    return error as ExcessError;
  }
}

/** Keeps a client from timing out while a model thinks or a person decides. The progress is in seconds, with no total. */
function reportProgress(progressToken: Json | undefined, cancelled: AbortSignal): NodeJS.Timeout | undefined {
  if (typeof progressToken !== "string" && typeof progressToken !== "number") return;
  let progress = 0;
  return setInterval(() => {
    progress += PROGRESS_EVERY_MS / 1000;
    if (!cancelled.aborted) send({ method: "notifications/progress", params: { progressToken, progress } });
  }, PROGRESS_EVERY_MS);
}

function takeResponse(server: Server, response: JsonObject): void {
  try {
    void server.receive(response as never);
  } catch {
    // A malformed response answers nothing, so its request runs into its deadline.
  }
}

/** Clients put the id first or last, so it is still there to answer. */
function refuseOversized(
  head: string,
  tail: string,
  cause = `The message is over ${MAX_MESSAGE_BYTES} bytes. Send less.`,
): void {
  const id = /^[^[{]*\{[^[{]*?"id"\s*:\s*(\d+|"[^"]*")/.exec(head) ?? /"id"\s*:\s*(\d+|"[^"]*")[^}]*\}\s*$/.exec(tail);
  refuse(tryParse(id?.[1] ?? ""), -32600, cause);
}

function refuse(id: Json | undefined, code: number, message: string): void {
  send({ id: id ?? null, error: { code, message } });
}
