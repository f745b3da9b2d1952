// A model behind an HTTP endpoint, streamed. One connection, one request, no retry.

import { createParser } from "eventsource-parser";
import { causeOfStatus } from "../../core/causes.ts";
import type { ModelEvent, ModelRequest } from "../../core/models.ts";
import { PluginError } from "../../lib/errors.ts";
import { postJson } from "../../lib/http/client.ts";
import { complaintIn } from "../../lib/http/complaint.ts";
import { isPage, type Reply } from "../../lib/http/reply.ts";
import { tryParse } from "../../lib/json.ts";
import { maskCredentials } from "../../lib/redact/index.ts";
import { clip } from "../../lib/text.ts";
import { type Endpoint, wireRequest } from "./protocols.ts";
import { MAX_OUTPUT_BYTES } from "./settings.ts";
import { errorIn, READERS, type WireEvent } from "./wire-events.ts";

/** Each token comes wrapped in an event many times its size. */
const MAX_STREAM_BYTES = 16 * MAX_OUTPUT_BYTES;
const MAX_ERROR_BYTES = 64 * 1024;
/** Usage follows the finish reason, but some servers then neither send it nor close. */
const USAGE_WAIT_MS = 1500;

export async function* streamOverHttp(
  endpoint: Endpoint,
  request: ModelRequest,
  cancelled: AbortSignal,
): AsyncIterable<ModelEvent> {
  request.setSent?.(false);
  const wire = wireRequest(endpoint, request);
  const address = `${wire.url.origin}${wire.url.pathname}`;
  const finished = new AbortController();
  const signal = AbortSignal.any([cancelled, finished.signal]);
  const reply = await postJson({ ...wire, signal, once: true, onConnected: () => request.setSent?.(true) });
  request.setSent?.(true);
  if (reply.status >= 300) {
    const message = `${address} ${await describeStatus(
      reply,
      endpoint,
    )}. The user can check the service, the model and the key`;
    throw new PluginError("provider_error", message, causeOfStatus(reply.status));
  }

  const read = READERS[endpoint.protocol](request);
  function* eventsIn({ data, kind }: Message): Iterable<WireEvent> {
    if (data === "[DONE]") return yield { type: "done" };
    const value = tryParse(data);
    const events = value === undefined ? [] : [...read(value, kind === WHOLE_BODY)];
    const said = errorIn(value) ?? (kind === "error" ? complaintIn(value) || data : undefined);
    if (said) {
      yield* events.filter(({ type }) => type === "text" || type === "usage");
      throw new Error(`${address} reported an error: ${quote(said, endpoint)}`);
    }
    if (kind === WHOLE_BODY && !events.some(({ type }) => type === "done")) {
      throw new Error(`${address} sent no reply in the ${endpoint.protocol} protocol${explain(data, endpoint)}`);
    }
    if (value === undefined && data.trim() && kind !== "ping") yield { type: "unread", kind: "malformed event" };
    yield* events;
  }

  let ending: WireEvent | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    reading: for await (const message of messagesOf(reply)) {
      for (const event of eventsIn(message)) {
        if (event.type === "done") {
          ending ??= { type: "end", cutShort: false };
          break reading;
        }
        if (event.type === "text") timer?.refresh();
        if (event.type === "end" || event.type === "failure" || (event.type === "refusal" && !("words" in event))) {
          ending ??= event;
          timer ??= setTimeout(() => finished.abort(), USAGE_WAIT_MS);
        } else yield event;
      }
    }
  } catch (error) {
    // Once the reply has ended, a lost connection costs only its usage.
    if (!ending || !(signal.aborted || error instanceof PluginError)) throw error;
  } finally {
    clearTimeout(timer);
  }
  if (!ending) {
    throw new Error(`${address} closed the stream before a reply in the ${endpoint.protocol} protocol ended`);
  }
  if (ending.type === "failure") throw new Error(`${address} stopped with the reason ${mask(ending.reason, endpoint)}`);
  yield ending as ModelEvent;
}

interface Message {
  data: string;
  /** The event's name, or `WHOLE_BODY`. */
  kind?: string;
}

/** No event can have this name, which holds a line break. */
const WHOLE_BODY = "whole\nbody";

/** The events of a stream, or else the one body. Servers label both wrongly, so the content type is not asked. */
async function* messagesOf(reply: Reply): AsyncIterable<Message> {
  const ready: Message[] = [];
  const decoder = new TextDecoder();
  let body: string | undefined = "";
  const parser = createParser({
    maxBufferSize: 2 * MAX_OUTPUT_BYTES,
    onEvent({ data, event }) {
      body = undefined;
      ready.push({ data, kind: event });
    },
  });
  for await (const chunk of reply.chunks(MAX_STREAM_BYTES)) {
    const text = decoder.decode(chunk, { stream: true });
    if (body !== undefined && body.length < 2 * MAX_OUTPUT_BYTES) body += text;
    parser.feed(text);
    yield* ready.splice(0);
  }
  // The last event may lack its blank line.
  parser.feed("\n\n");
  yield* body === undefined ? ready : [{ data: body, kind: WHOLE_BODY }];
}

async function describeStatus(reply: Reply, endpoint: Endpoint): Promise<string> {
  const body = await reply.text(MAX_ERROR_BYTES).catch(() => "");
  const status = `HTTP ${reply.status}`;
  // A refusal of the key tends to quote a part of it.
  if (reply.status === 401) return `${endpoint.key ? "refused the key" : "wants a key, and none is set"} (${status})`;
  if (reply.status < 400) return `redirects (${status}), which is never followed. Set baseUrl to the final address`;
  return `answered ${status}${explain(body, endpoint)}`;
}

function explain(body: string, endpoint: Endpoint): string {
  if (isPage(body)) return ": it is a web page, so baseUrl is wrong or a gateway is in the way";
  const value = tryParse(body);
  const said = value === undefined ? body.trim() : complaintIn(value);
  return said && `: ${quote(said, endpoint)}`;
}

function quote(words: string, endpoint: Endpoint): string {
  return JSON.stringify(mask(words, endpoint));
}

function mask(words: string, { key }: Endpoint): string {
  return clip(maskCredentials(words.slice(0, MAX_ERROR_BYTES), key ? [key] : []).value, 300);
}
