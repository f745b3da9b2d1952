// Retries through ky. Loaded only once one is due, since ky needs `Request`, which doubles a process's first call.

import ky, { HTTPError } from "ky";
import type { Post } from "./transport.ts";

interface Repeatable {
  attempt(): Promise<void>;
  /** Until the next attempt. Undefined when none is due. */
  waitMs?: number;
}

/** Takes over after the first attempt, and resolves once no further one is due. */
export async function retry(request: Repeatable, { url, signal }: Post, limit: number): Promise<void> {
  let calls = 0;
  await ky.post(url, {
    signal,
    timeout: false,
    retry: {
      limit,
      methods: ["post"],
      delay: () => request.waitMs ?? 0,
      shouldRetry: ({ error }) => error instanceof HTTPError,
    },
    fetch: async () => {
      if (calls++ > 0) await request.attempt();
      // The real reply stays with `request`; ky is told only whether to go on.
      return new Response(null, { status: request.waitMs === undefined ? 200 : 503 });
    },
  });
}
