// The requests of one tool call: one route, one deadline, secrets masked on the way out, usage added up.

import { Door } from "../../core/door.ts";
import type { Call } from "../../core/host.ts";
import type { Usage } from "../../core/models.ts";
import { isTimeout, withDeadline } from "../../lib/abort.ts";
import { PluginError } from "../../lib/errors.ts";
import { stringifyExact } from "../../lib/exact-json.ts";
import { byteLength } from "../../lib/files.ts";
import { Backoff } from "../../lib/http/backoff.ts";
import { postWithRetries } from "../../lib/http/retrying.ts";
import { isObject, type Json, type JsonObject, tryParse } from "../../lib/json.ts";
import { knownSecrets } from "../../lib/redact/known.ts";
import { clip } from "../../lib/text.ts";
import { maskQuestions } from "./aliases.ts";
import { serviceFailure } from "./failures.ts";
import type { Questions } from "./questions.ts";
import { findRoute, type Route } from "./route.ts";
import type { Settings } from "./settings.ts";

const MAX_REQUEST_BYTES = 256 * 1024;
const MAX_RESPONSE_BYTES = 1024 * 1024;
const DEADLINE_MS = 20_000;

export interface Receipt {
  model?: string;
  usage?: Usage & { cost?: number };
  masked?: string;
}

export async function withSession<T>(call: Call<Settings>, work: (session: Session) => Promise<T>): Promise<T> {
  const route = await findRoute(call);
  if (route.obstacle) throw route.obstacle;
  try {
    return await withDeadline(call.signal, DEADLINE_MS, (signal) => work(new Session(route, call, signal)));
  } catch (error) {
    if (!isTimeout(error)) throw error;
    const cause = `${route.url.host} did not answer within ${DEADLINE_MS / 1000} s`;
    throw new PluginError("timeout", `${cause}. Try again; if it lasts, check the network and any proxy.`);
  }
}

export class Session {
  readonly route: Route;
  readonly signal: AbortSignal;
  readonly #call: Call<Settings>;
  readonly #endsAt = Date.now() + DEADLINE_MS;
  readonly #door: Door;
  readonly #backoff = new Backoff();
  readonly #receipt: Receipt = {};

  constructor(route: Route, call: Call<Settings>, signal: AbortSignal) {
    this.route = route;
    this.signal = signal;
    this.#call = call;
    this.#door = new Door({ workspace: call.workspace, keys: knownSecrets(route.key?.value) });
  }

  /** The start of a text. It is masked before it is cut, so that no half of a secret escapes. */
  excerpt(text: string, length: number): string {
    return clip(this.#door.text(text), length);
  }

  /** Masks and sends, and returns the answers by id, unchecked. */
  async ask(state: Json, questions: Questions): Promise<Map<string, Json>> {
    const { url, model, key } = this.route;
    const { sent, restore } = maskQuestions(questions, this.#door);
    const body = stringifyExact({ model, state: this.#door.json(state), questions: sent });
    assertFits(body);
    const reply = await postWithRetries(
      { url, body, signal: this.signal, headers: key ? { authorization: `Bearer ${key.value}` } : {} },
      {
        limit: 2,
        maxBytes: MAX_RESPONSE_BYTES,
        backoff: this.#backoff,
        maxWaitMs: () => this.#endsAt - Date.now() - 500,
      },
    );
    const response = reply.status < 300 ? tryParse(reply.body) : undefined;
    if (!isObject(response) || !isObject(response.answers)) throw serviceFailure(reply, this.route, this.#call);
    this.#account(response);
    return restore(response.answers);
  }

  receipt(): Receipt {
    const kinds = [...this.#door.masked];
    const masked = kinds.length > 0 ? `Masked before sending: ${kinds.join(", ")}.` : undefined;
    return { ...this.#receipt, masked };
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
      total[name] = Number(((total[name] ?? 0) + amount).toPrecision(12));
    }
  }
}

export function assertFits(request: string): void {
  const size = byteLength(request);
  if (size <= MAX_REQUEST_BYTES) return;
  throw new PluginError(
    "request_too_large",
    `The request is ${size} bytes; the limit is ${MAX_REQUEST_BYTES}. Send only the state that the questions need.`,
  );
}
