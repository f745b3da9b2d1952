// A second model, through a service of the harness.

import type { Text } from "../lib/language.ts";

/** The longest that a user may let one reply take. */
export const MAX_REPLY_MS = 60 * 60_000;
/** What a harness must allow a tool call: that reply, and before it a wait in line, a review and an approval. */
export const MAX_CALL_MS = 2 * MAX_REPLY_MS;

/** The model services that the user has set up in the harness. */
export interface ModelServices {
  /** Undefined when the harness has no such service. */
  open(service: string): ModelService | undefined;
  /** The services whose list of models has this id. One that cannot give its list is left out. */
  offering(model: string): Promise<string[]>;
}

export interface ModelService {
  /** Where requests go, as far as it is known. Holds no credentials. */
  endpoint: string;
  /** The same for a person, where it holds a word of ours. */
  shownAs?: Text;
  /** What a harness knows of its own service and this model. `efforts` is absent for a model that it refuses. */
  about?(model: string): Promise<{ title: string; address?: string; isListed: boolean; efforts?: string[] }>;
  /** Sends once, with no tools and no history. Throws when the service fails. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
}

export interface ModelRequest {
  model: string;
  system: string;
  prompt: string;
  maxTokens?: number;
  effort?: string;
  /** Think as little as the service allows, so that a small budget reaches the reply. */
  thinkLeast?: boolean;
  /** A request counts as sent unless its service says here that nothing has left the machine so far. */
  setSent?(mayHaveLeft: boolean): void;
}

export type ModelEvent =
  | { type: "text"; text: string }
  | { type: "thinking" }
  /** A part of the reply that is neither text nor reasoning. */
  | { type: "unread"; kind: string }
  /** The model or its service declines. It stands in for an `end`, and outranks one. */
  | { type: "refusal"; words?: string }
  | { type: "usage"; usage: Usage }
  /** `cutShort` means a token limit, and nothing else. */
  | { type: "end"; cutShort: boolean };

export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  /** As the service reports it, in its own currency. */
  cost?: number;
}

/** What a service's reason for stopping means. Undefined for a failure, which any reason that we do not know is. */
export function endingFor(reason: string): ModelEvent | undefined {
  if (/^(stop|stop_sequence|end_turn|eos|eos_token)$/i.test(reason)) return { type: "end", cutShort: false };
  if (/^((model_)?length|max[-_](output_)?tokens|model_context_window_exceeded)$/i.test(reason)) {
    return { type: "end", cutShort: true };
  }
  const isRefusal = /^(refusal|content_filter|sensitive|safety|recitation|prohibited_content)\b/i.test(reason);
  return isRefusal ? { type: "refusal" } : undefined;
}

/** An amount of usage, without the noise that adding fractions leaves. */
export function rounded(amount: number): number {
  return Number(amount.toPrecision(12));
}
