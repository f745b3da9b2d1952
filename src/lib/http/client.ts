// JSON POSTs. Bodies stay Node streams: web streams would double a call's cost.

import { Buffer } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { PluginError } from "../errors.ts";
import { networkFailure } from "./failures.ts";
import type { Reply } from "./reply.ts";
import type { Retries } from "./retry.ts";
import { type Post, send } from "./transport.ts";

export { type Reply, retryAfterMs } from "./reply.ts";

/** Resolves with any HTTP status. Throws the signal's reason when aborted, else a `PluginError`. */
export async function postJson(post: Post, retries?: Retries): Promise<Reply> {
  const headers = { "content-type": "application/json", "user-agent": "tripod", ...post.headers };
  let message: IncomingMessage | undefined;
  async function attempt(): Promise<Reply> {
    message?.destroy();
    message = await send({ ...post, headers });
    return toReply(message, post);
  }
  try {
    const first = await attempt();
    if (!retries?.statuses.includes(first.status)) return first;
    const { retry } = await import("./retry.ts");
    return await retry(first, attempt, post, retries);
  } catch (error) {
    throw explain(error, post);
  }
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
