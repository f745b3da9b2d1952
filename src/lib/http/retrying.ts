// A POST that is safe to repeat, tried again after a passing failure. Only its importers bundle ky.

import type { Backoff } from "./backoff.ts";
import { postJson } from "./client.ts";
import { ConnectionError } from "./failures.ts";
import { closeIdleConnections } from "./pool.ts";
import { retryAfterMs, type WholeReply } from "./reply.ts";
import type { Post } from "./transport.ts";

export interface Retries {
  /** How many more times the request may be sent, for whatever reason. */
  limit: number;
  maxBytes: number;
  /** A longer wait than this is not worth starting: the failure stands instead. */
  maxWaitMs(): number;
  /** Requests that share one all pause when the service tells any of them that it is busy. */
  backoff?: Backoff;
}

const FIRST_BACKOFF_MS = 500;
const BUSY_STATUSES = [429, 503, 529];
/** A kept connection that is silent for this long may have been dropped on the way, with no word to either end. */
export const SUSPECT_AFTER_MS = 4000;

/** Resolves with the last reply, whatever its status. Throws as `postJson` does. */
export async function postWithRetries(post: Post, retries: Retries): Promise<WholeReply> {
  const request = new RepeatableRequest(post, retries);
  await request.attempt();
  if (request.waitMs !== undefined) await (await import("./retry.ts")).retry(request, post, retries.limit);
  post.signal.throwIfAborted();
  if (request.outcome instanceof ConnectionError) throw request.outcome;
  return request.outcome;
}

class RepeatableRequest {
  outcome!: WholeReply | ConnectionError;
  /** Until the next attempt. Undefined when the outcome is final. */
  waitMs?: number;
  readonly #post: Post;
  readonly #retries: Retries;
  #timesSent = 0;
  #wasOnKeptConnection = false;

  constructor(post: Post, retries: Retries) {
    this.#post = post;
    this.#retries = retries;
  }

  async attempt(): Promise<void> {
    const { backoff, maxWaitMs } = this.#retries;
    await backoff?.wait(this.#post.signal);
    this.outcome = await this.#sendPastSilence().catch((error) => {
      if (error instanceof ConnectionError) return error;
      throw error;
    });
    const waitMs = this.#waitAfter(this.outcome);
    const isWorthIt = waitMs !== undefined && waitMs <= maxWaitMs();
    if (isWorthIt && "status" in this.outcome && BUSY_STATUSES.includes(this.outcome.status)) backoff?.pause(waitMs);
    this.waitMs = isWorthIt && this.#maySendAgain() ? waitMs : undefined;
  }

  #maySendAgain(): boolean {
    return this.#timesSent <= this.#retries.limit;
  }

  #waitAfter(outcome: WholeReply | ConnectionError): number | undefined {
    const backoffMs = FIRST_BACKOFF_MS * 2 ** (this.#timesSent - 1);
    // A kept connection that the service closed while it was idle is no sign of trouble.
    if (outcome instanceof ConnectionError) return this.#wasOnKeptConnection ? 0 : backoffMs;
    const { status } = outcome;
    return status === 408 || status === 429 || status >= 500 ? retryAfterMs(outcome) ?? backoffMs : undefined;
  }

  /** A slow service looks like a dead connection, so the silent request stays open beside its copy. */
  async #sendPastSilence(): Promise<WholeReply> {
    const losers = new AbortController();
    const stop = (): void => losers.abort(this.#post.signal.reason);
    this.#post.signal.throwIfAborted();
    this.#post.signal.addEventListener("abort", stop);
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise((resolve, reject) => {
        const sendCopy = (): void => {
          if (!this.#maySendAgain()) return;
          closeIdleConnections();
          this.#send(losers.signal).then(resolve, reject);
        };
        this.#send(losers.signal, () => timer = setTimeout(sendCopy, SUSPECT_AFTER_MS)).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.#post.signal.removeEventListener("abort", stop);
      losers.abort();
    }
  }

  async #send(signal: AbortSignal, onKeptConnection?: () => void): Promise<WholeReply> {
    // Whatever ended one kept connection has probably ended the others.
    if (this.outcome instanceof ConnectionError) closeIdleConnections();
    this.#timesSent++;
    this.#wasOnKeptConnection = false;
    const onConnected = (wasKept: boolean): void => {
      this.#wasOnKeptConnection = wasKept;
      if (wasKept) onKeptConnection?.();
    };
    const { status, header, text } = await postJson({ ...this.#post, signal, onConnected });
    return { status, header, body: await text(this.#retries.maxBytes) };
  }
}
