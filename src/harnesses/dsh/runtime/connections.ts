// Whether a request of DSH's ever had a connection. DSH has one code for a refused connection and a lost one, and
// drops the cause; but its adapters use `fetch`, which reports both on Node's diagnostics channels.

import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe, unsubscribe } from "node:diagnostics_channel";

interface Report {
  request: { method: string };
  error: Error;
}

/** Passes `chunks` on, and says that nothing was sent once every request made for them has failed to connect. */
export function watchingConnections<Chunk>(
  chunks: AsyncIterable<Chunk>,
  setSent: (mayHaveLeft: boolean) => void,
): AsyncIterable<Chunk> {
  // Other conversations make requests meanwhile.
  const isOurs = new AsyncLocalStorage<true>();
  const mayHaveLeft = new Set<object>();
  const connectErrors = new WeakSet<Error>();
  const listeners: Record<string, (report: Report) => void> = {
    "undici:request:create"({ request }) {
      // A proxy's tunnel holds nothing of the request.
      if (!isOurs.getStore() || request.method === "CONNECT") return;
      mayHaveLeft.add(request);
      setSent(true);
    },
    "undici:client:connectError": ({ error }) => connectErrors.add(error),
    "undici:request:error"({ request, error }) {
      if (connectErrors.has(error) && mayHaveLeft.delete(request)) setSent(mayHaveLeft.size > 0);
    },
  };
  const each = (change: typeof subscribe): void =>
    Object.entries(listeners).forEach(([name, listener]) => change(name, listener as (report: unknown) => void));

  async function* relay(): AsyncGenerator<Chunk, void> {
    each(subscribe);
    try {
      yield* chunks;
    } finally {
      each(unsubscribe);
      isOurs.disable();
    }
  }
  const relayed = relay();
  // A generator resumes in the context of whoever asks for its next chunk.
  const next = (): Promise<IteratorResult<Chunk>> => isOurs.run(true, () => relayed.next());
  return { [Symbol.asyncIterator]: () => ({ next, return: () => relayed.return() }) };
}
