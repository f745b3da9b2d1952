// One JSON POST. Bodies stay Node streams: web streams would double a call's cost.

import { Buffer } from "node:buffer";
import type { IncomingMessage } from "node:http";
import process from "node:process";
import { pipeline, type Readable } from "node:stream";
import { PluginError } from "../errors.ts";
import { networkFailure } from "./failures.ts";
import type { Reply } from "./reply.ts";
import { type Post, send } from "./transport.ts";

const DECOMPRESSORS = new Map<string | undefined, "createUnzip" | "createBrotliDecompress">([
  ["gzip", "createUnzip"],
  ["deflate", "createUnzip"],
  ["br", "createBrotliDecompress"],
]);

/** Sends once, and resolves with any HTTP status. Throws the signal's reason when aborted, else a `PluginError`. */
export async function postJson(post: Post): Promise<Reply> {
  const headers = { "content-type": "application/json", "user-agent": "tripod", ...post.headers };
  try {
    return toReply(await send({ ...post, headers }), post);
  } catch (error) {
    throw explain(error, post);
  }
}

function toReply(message: IncomingMessage, post: Post): Reply {
  async function* chunks(maxBytes: number): AsyncIterable<Uint8Array> {
    let size = 0;
    try {
      for await (const chunk of decompressed(message)) {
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

/** We ask for no compression, but some gateways compress regardless. */
function decompressed(message: IncomingMessage): Readable {
  const create = DECOMPRESSORS.get(message.headers["content-encoding"]?.toLowerCase());
  // A failure of either stream reaches whoever reads the last.
  return create ? pipeline(message, process.getBuiltinModule("node:zlib")[create](), () => {}) : message;
}

function explain(error: unknown, { signal, url }: Post): unknown {
  if (signal.aborted) return signal.reason;
  return error instanceof PluginError ? error : networkFailure(error, url);
}
