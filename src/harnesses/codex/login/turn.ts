// One turn in a new thread that Codex does not save, sent once.

import * as v from "valibot";
import { endingFor, type ModelEvent, type ModelRequest } from "../../../core/models.ts";
import type { AppServer } from "../app-server.ts";

const Notification = v.object({
  method: v.string(),
  params: v.object({
    threadId: v.string(),
    delta: v.optional(v.string()),
    item: v.optional(v.object({ type: v.string(), text: v.nullish(v.string()), phase: v.nullish(v.string()) })),
    tokenUsage: v.optional(v.object({ total: v.object({ inputTokens: v.number(), outputTokens: v.number() }) })),
    turn: v.optional(v.object({ status: v.string(), error: v.nullish(v.object({ message: v.string() })) })),
  }),
});

/** Codex would give up on a model that thinks for five minutes. The caller has a limit of its own. */
const IDLE_MS = 24 * 3_600_000;

/** Returns the thread's id. Sends nothing to `provider`. */
export function startThread(server: AppServer, provider: object, request: ModelRequest): Promise<string> {
  const once = { request_max_retries: 0, stream_max_retries: 0, supports_websockets: false };
  // TOML has no null.
  const table = JSON.parse(JSON.stringify(provider, (_key, value) => value ?? undefined));
  return server.startThread({
    model: request.model,
    modelProvider: "tripod",
    config: { model_providers: { tripod: { ...table, ...once, stream_idle_timeout_ms: IDLE_MS } } },
    baseInstructions: request.system,
    // With none, there is no file or shell for a tool to reach.
    environments: [],
    // Only these tell of a call to a tool that does not exist.
    experimentalRawEvents: true,
  });
}

export async function startTurn(server: AppServer, threadId: string, { prompt, effort }: ModelRequest): Promise<void> {
  await server.request("turn/start", { threadId, input: [{ type: "text", text: prompt }], effort });
}

export async function* eventsOf(server: AppServer, threadId: string): AsyncIterable<ModelEvent> {
  let isCommentary = false;
  let streamed = "";
  while (true) {
    const parsed = v.safeParse(Notification, await server.notification());
    if (!parsed.success || parsed.output.params.threadId !== threadId) continue;
    const { method, params: { delta, item, tokenUsage, turn } } = parsed.output;
    // Codex would answer it with a further request, again and again.
    if (item?.type.endsWith("_call")) throw new Error("the model called a tool, though it has none");
    if (item?.type === "reasoning") yield { type: "thinking" };
    if (item?.type === "agentMessage") isCommentary = item.phase === "commentary";
    if (method === "item/agentMessage/delta" && delta && !isCommentary) {
      streamed += delta;
      yield { type: "text", text: delta };
    }
    if (method === "item/completed" && item?.type === "agentMessage") {
      // Some providers send the message only whole.
      const rest = item.text?.startsWith(streamed) ? item.text.slice(streamed.length) : "";
      if (rest && !isCommentary) yield { type: "text", text: rest };
      streamed = "";
    }
    if (tokenUsage) {
      const { inputTokens: input_tokens, outputTokens: output_tokens } = tokenUsage.total;
      yield { type: "usage", usage: { input_tokens, output_tokens } };
    }
    if (method === "turn/completed" && turn) return yield endOf(turn.status, turn.error?.message);
  }
}

function endOf(status: string, failure = `the turn ended as ${status}`): ModelEvent {
  if (status === "completed") return { type: "end", cutShort: false };
  const ending = endingFor(/Incomplete response.*reason: (\w+)/.exec(failure)?.[1] ?? "");
  if (ending) return ending;
  throw new Error(failure);
}
