// The requests of one tool call or command: one route and one pace, secrets masked on the way out, usage added up.

import { Door } from "../../core/door.ts";
import type { Call } from "../../core/host.ts";
import { rounded, type Usage } from "../../core/models.ts";
import { isTimeout, withDeadline } from "../../lib/abort.ts";
import { PluginError, TooLargeError } from "../../lib/errors.ts";
import { stringifyExact } from "../../lib/exact-json.ts";
import { byteLength } from "../../lib/files.ts";
import type { WholeReply } from "../../lib/http/reply.ts";
import { postWithRetries } from "../../lib/http/retrying.ts";
import { isObject, type Json, type JsonObject, tryParse } from "../../lib/json.ts";
import { kindsOf } from "../../lib/redact/kind-names.ts";
import { knownSecrets } from "../../lib/redact/known.ts";
import { maskQuestions } from "./aliases.ts";
import { serviceFailure } from "./failures.ts";
import { Pace } from "./pace.ts";
import type { Questions } from "./questions.ts";
import { completed, type Replies, repliesIn } from "./replies.ts";
import { findRoute, type Route } from "./route.ts";
import type { Settings } from "./settings.ts";

export const MAX_REQUEST_BYTES = 256 * 1024;
const MAX_RESPONSE_BYTES = 1024 * 1024;
const DEADLINE_MS = 20_000;
/** The longest wait that TypeSafe's SDK obeys. */
const MAX_WAIT_MS = 60_000;
const HOSTED_PER_MINUTE = 1200;

export interface Receipt {
  model?: string;
  usage?: Usage & { cost?: number };
  masked?: string;
  /** The server read only a part of what it was sent. */
  truncated?: string;
}

export class Session {
  readonly route: Route;
  readonly door: Door;
  signal: AbortSignal;
  readonly #call: Call<Settings>;
  readonly #pace: Pace;
  readonly #receipt: Receipt = {};
  #endsAt = Infinity;

  /** Throws if no request could be sent. */
  static async open(call: Call<Settings>): Promise<Session> {
    const route = await findRoute(call);
    if (route.obstacle) throw route.obstacle;
    return new Session(route, call);
  }

  private constructor(route: Route, call: Call<Settings>) {
    this.route = route;
    this.signal = call.signal;
    this.door = new Door({ workspace: call.workspace, keys: knownSecrets(route.key?.value) });
    this.#call = call;
    this.#pace = new Pace(route.provider === "custom" ? undefined : HOSTED_PER_MINUTE);
  }

  /** Puts all the requests of `work` under one deadline. Otherwise each has its own, and sits out a rate limit. */
  inTime<T>(work: () => Promise<T>, ms = DEADLINE_MS): Promise<T> {
    this.#endsAt = Date.now() + ms;
    return withDeadline(this.#call.signal, ms, (signal) => {
      this.signal = signal;
      return work();
    }).catch((error) => this.#explain(error));
  }

  /** Masks and sends. */
  async ask(state: Json, questions: Questions): Promise<Replies> {
    const { sent, restore } = maskQuestions(completed(questions), this.door);
    const body = stringifyExact({ model: this.route.model, state: this.door.json(state), questions: sent });
    assertFits(body);
    const reply = await this.#post(body).catch((error) => this.#explain(error));
    const response = reply.status < 300 ? tryParse(reply.body) : undefined;
    if (!isObject(response) || !isObject(response.answers)) throw serviceFailure(reply, this.route, this.#call);
    this.#account(response);
    const replies = repliesIn(response, questions, restore, this.route);
    this.#receipt.truncated ??= replies.truncated;
    return replies;
  }

  receipt(): Receipt {
    const kinds = [...this.door.masked];
    const masked = kinds.length > 0 ? `Masked before sending: ${kinds.join(", ")}.` : undefined;
    if (masked) this.#call.keepWording?.(masked, kindsOf(kinds));
    const { model, usage, truncated } = this.#receipt;
    return { model, usage, masked, truncated };
  }

  #post(body: string): Promise<WholeReply> {
    const { url, key } = this.route;
    const headers: Record<string, string> = key ? { authorization: `Bearer ${key.value}` } : {};
    const maxWaitMs = (): number => Math.min(MAX_WAIT_MS, this.#endsAt - Date.now() - 500);
    return this.#pace.run(
      this.signal,
      DEADLINE_MS,
      (backoff, signal) =>
        postWithRetries({ url, body, signal, headers }, { limit: 2, maxBytes: MAX_RESPONSE_BYTES, backoff, maxWaitMs }),
    );
  }

  #explain(error: unknown): never {
    if (!isTimeout(error)) throw error;
    const [{ host }, seconds] = [this.route.url, DEADLINE_MS / 1000];
    throw new PluginError(
      "timeout",
      `${host} did not answer within ${seconds} s. Try again; if it lasts, check the network and any proxy.`,
    );
  }

  #account({ model, usage }: JsonObject): void {
    const { key } = this.route;
    const isName = typeof model === "string" && /^[\w~./:@-]{1,100}$/.test(model) &&
      !(key && model.includes(key.value));
    this.#receipt.model = isName ? model : this.route.model;
    for (const name of ["input_tokens", "output_tokens", "cost"] as const) {
      const amount = isObject(usage) ? usage[name] : undefined;
      if (typeof amount !== "number") continue;
      const total = this.#receipt.usage ??= {};
      total[name] = rounded((total[name] ?? 0) + amount);
    }
  }
}

export function assertFits(request: string): void {
  const size = byteLength(request);
  if (size <= MAX_REQUEST_BYTES) return;
  const en =
    `The request is ${size} bytes; the limit is ${MAX_REQUEST_BYTES}. Send only the state that the questions need.`;
  const zh = `请求有 ${size} 字节，上限为 ${MAX_REQUEST_BYTES}。请只发送问题所需的内容。`;
  throw new TooLargeError("request_too_large", en, { en, zh });
}

/** Three bytes a token is exact for Chinese and cautious for English. */
export function estimateTokens(text: string): number {
  return byteLength(text) / 3;
}
