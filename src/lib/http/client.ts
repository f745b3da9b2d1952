// JSON POSTs through ky, which owns the retries. Bodies stay Node streams: web streams would double a call's cost.

import { Buffer } from "node:buffer";
import type { IncomingMessage } from "node:http";
import ky, { HTTPError } from "ky";
import { PluginError } from "../errors.ts";
import { networkFailure } from "./failures.ts";
import { type Post, send } from "./transport.ts";

export interface Retries {
  limit: number;
  statuses: number[];
  /** A longer wait than this is not worth starting: the reply is returned instead. */
  maxWaitMs(): number;
}

export interface Reply {
  status: number;
  header(name: string): string | undefined;
  /** The body as it arrives. Throws once it passes `maxBytes`. */
  chunks(maxBytes: number): AsyncIterable<Uint8Array>;
  text(maxBytes: number): Promise<string>;
}

const FIRST_BACKOFF_MS = 500;

/** Resolves with any HTTP status. Throws the signal's reason when aborted, else a `PluginError`. */
export async function postJson(post: Post, retries?: Retries): Promise<Reply> {
  const headers = { "content-type": "application/json", "user-agent": "tripod", ...post.headers };
  let reply: Reply | undefined;
  let message: IncomingMessage | undefined;
  let waitMs = 0;
  try {
    await ky.post(post.url, {
      signal: post.signal,
      timeout: false,
      throwHttpErrors: (status) => retries?.statuses.includes(status) ?? false,
      retry: {
        limit: retries?.limit ?? 0,
        methods: ["post"],
        delay: () => waitMs,
        shouldRetry: ({ error, retryCount }) => {
          if (!(error instanceof HTTPError) || !reply || !retries) return false;
          waitMs = retryAfterMs(reply) ?? FIRST_BACKOFF_MS * 2 ** (retryCount - 1);
          return waitMs <= retries.maxWaitMs();
        },
      },
      fetch: async () => {
        message?.destroy();
        message = await send({ ...post, headers });
        reply = toReply(message, post);
        return new Response(null, { status: reply.status });
      },
    });
  } catch (error) {
    if (!(error instanceof HTTPError)) throw explain(error, post);
  }
  return reply as Reply;
}

/** ky reads neither `retry-after-ms` nor fractions of a second. */
export function retryAfterMs(reply: Reply): number | undefined {
  const after = reply.header("retry-after") ?? "";
  const readings = [Number(reply.header("retry-after-ms") || NaN), Number(after || NaN) * 1000];
  return [...readings, Math.max(0, Date.parse(after) - Date.now())].find((ms) => ms >= 0);
}

function toReply(message: IncomingMessage, post: Post): Reply {
  async function* chunks(maxBytes: number): AsyncIterable<Uint8Array> {
    let size = 0;
    try {
      for await (const chunk of message) {
        size += chunk.length;
        if (size > maxBytes) {
          const cause = `${post.url.host} sent more than ${maxBytes} bytes`;
          throw new PluginError("response_too_large", `${cause}. Check that the base URL names the right service.`);
        }
        yield chunk;
      }
      post.signal.throwIfAborted();
    } catch (error) {
      throw explain(error, post);
    }
  }
  return {
    status: message.statusCode ?? 0,
    header: (name) => message.headers[name]?.toString(),
    chunks,
    async text(maxBytes) {
      const parts: Uint8Array[] = [];
      for await (const chunk of chunks(maxBytes)) parts.push(chunk);
      return new TextDecoder().decode(Buffer.concat(parts));
    },
  };
}

function explain(error: unknown, { signal, url }: Post): unknown {
  if (signal.aborted) return signal.reason;
  return error instanceof PluginError ? error : networkFailure(error, url);
}
