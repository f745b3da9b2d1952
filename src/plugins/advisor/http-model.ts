// A model behind an HTTP endpoint, streamed. One connection, one request, no retry.

import { createParser } from "eventsource-parser";
import type { ModelEvent, ModelRequest } from "../../core/models.ts";
import { postJson, type Reply } from "../../lib/http/client.ts";
import { tryParse } from "../../lib/json.ts";
import { maskCredentials } from "../../lib/redact/index.ts";
import { clip } from "../../lib/text.ts";
import { errorIn, PROTOCOLS } from "./protocols.ts";
import { MAX_OUTPUT_BYTES, type Settings } from "./settings.ts";

/** Each token comes wrapped in an event many times its size. */
const MAX_STREAM_BYTES = 16 * MAX_OUTPUT_BYTES;
const MAX_ERROR_BYTES = 64 * 1024;

export interface Endpoint {
  protocol: Settings["protocol"];
  baseUrl: string;
  key?: string;
}

export async function* streamOverHttp(
  { protocol: name, baseUrl, key }: Endpoint,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncIterable<ModelEvent> {
  const protocol = PROTOCOLS[name];
  const url = new URL(baseUrl);
  url.pathname = protocol.path(url.pathname.replace(/\/+$/, ""));
  const headers = { accept: "text/event-stream", ...protocol.headers(key) };
  const body = JSON.stringify(protocol.body(request, url.hostname));
  const quote = (words: string): string => JSON.stringify(clip(maskCredentials(words, key ? [key] : []).value, 300));

  const reply = await postJson({ url, headers, body, signal, once: true });
  if (reply.status >= 300) {
    const said = errorIn(tryParse(await reply.text(MAX_ERROR_BYTES).catch(() => "")));
    // A refusal of the key tends to quote a part of it.
    if (reply.status === 401) throw new Error(`${url.host} refused the key (HTTP 401)`);
    throw new Error(`${url.host} answered HTTP ${reply.status}${said ? `: ${quote(said)}` : ""}`);
  }
  for await (const data of eventData(reply)) {
    if (data === "[DONE]") return;
    const event = tryParse(data) ?? null;
    const said = errorIn(event);
    if (said) throw new Error(`${url.host} failed while answering: ${quote(said)}`);
    yield* protocol.events(event).filter((event) => event !== false);
  }
}

async function* eventData(reply: Reply): AsyncIterable<string> {
  const ready: string[] = [];
  const decoder = new TextDecoder();
  const parser = createParser({ maxBufferSize: MAX_OUTPUT_BYTES, onEvent: ({ data }) => ready.push(data) });
  for await (const chunk of reply.chunks(MAX_STREAM_BYTES)) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* ready.splice(0);
  }
}
