// Has Codex send the request to this process first, and reads it. Each version and each administrator's configuration
// may add tools or instructions of its own, which no list of settings could foresee.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import * as v from "valibot";
import type { ModelRequest } from "../../../core/models.ts";
import { tryParse } from "../../../lib/json.ts";
import type { AppServer } from "../app-server.ts";
import { eventsOf, startThread, startTurn } from "./turn.ts";

const NoTools = v.nullish(v.strictTuple([]));
const Body = v.object({
  instructions: v.nullish(v.string(), ""),
  tools: NoTools,
  input: v.array(v.variant("type", [
    v.object({ type: v.literal("additional_tools"), tools: NoTools }),
    v.object({ type: v.literal("configuration_update"), reasoning: v.strictObject({ effort: v.string() }) }),
    v.object({ type: v.literal("message"), content: v.array(v.object({ text: v.string() })) }),
  ])),
});

const EMPTY_REPLY = `data: ${JSON.stringify({ type: "response.completed", response: { id: "rehearsal" } })}\n\n`;

/** Throws unless Codex would send the request's own two texts, and no tool. */
export async function rehearse(server: AppServer, name: unknown, request: ModelRequest): Promise<void> {
  const path = `/${crypto.randomUUID()}`;
  const bodies: string[] = [];
  const listener = createServer(async (incoming, response) => {
    if (incoming.url === `${path}/responses`) bodies.push(await text(incoming).catch(() => ""));
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" }).end(EMPTY_REPLY);
  });
  try {
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const base_url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}${path}`;
    // Under the provider's name, by which Codex decides what it supports, but with none of its credentials.
    const thread = await startThread(server, { name, base_url }, request);
    await startTurn(server, thread, request);
    for await (const _event of eventsOf(server, thread));
  } finally {
    listener.close();
  }
  if (bodies.length !== 1 || !holdsOnly(bodies[0]!, request)) {
    throw new Error(
      "this Codex would add tools or text of its own to the request, by its version or its managed settings",
    );
  }
}

function holdsOnly(body: string, { system, prompt }: Pick<ModelRequest, "system" | "prompt">): boolean {
  const parsed = v.safeParse(Body, tryParse(body));
  if (!parsed.success) return false;
  const { instructions, input } = parsed.output;
  const texts = input.flatMap((item) => item.type === "message" ? item.content.map(({ text }) => text) : []);
  // Codex repeats the instructions for some models.
  const others = [instructions, ...texts].filter((text) => text && text !== system);
  return others.length === 1 && others[0] === prompt;
}
