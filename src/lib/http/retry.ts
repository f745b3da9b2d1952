// Retries through ky. Loaded only once one is due, since ky needs `Request`, which doubles a process's first call.

import ky, { HTTPError } from "ky";
import { type Reply, retryAfterMs } from "./reply.ts";
import type { Post } from "./transport.ts";

export interface Retries {
  limit: number;
  statuses: number[];
  /** A longer wait than this is not worth starting: the reply is returned instead. */
  maxWaitMs(): number;
}

const FIRST_BACKOFF_MS = 500;

/** Takes over after the `first` reply, and resolves with the last, whatever its status. */
export async function retry(
  first: Reply,
  attempt: () => Promise<Reply>,
  { url, signal }: Post,
  { limit, statuses, maxWaitMs }: Retries,
): Promise<Reply> {
  let reply: Reply | undefined;
  let waitMs = 0;
  try {
    await ky.post(url, {
      signal,
      timeout: false,
      throwHttpErrors: (status) => statuses.includes(status),
      retry: {
        limit,
        methods: ["post"],
        delay: () => waitMs,
        shouldRetry: ({ error, retryCount }) => {
          if (!(error instanceof HTTPError) || !reply) return false;
          waitMs = retryAfterMs(reply) ?? FIRST_BACKOFF_MS * 2 ** (retryCount - 1);
          return waitMs <= maxWaitMs();
        },
      },
      fetch: async () => {
        reply = reply ? await attempt() : first;
        return new Response(null, { status: reply.status });
      },
    });
  } catch (error) {
    if (!(error instanceof HTTPError)) throw error;
  }
  return reply ?? first;
}
