// What each protocol's replies mean, whether they come as a stream of events or as one object.

import { endingFor, type ModelEvent, type ModelRequest, type Usage } from "../../core/models.ts";
import { complaintIn } from "../../lib/http/complaint.ts";
import { isObject, type Json, type JsonObject } from "../../lib/json.ts";
import type { ProtocolName } from "./protocols.ts";

export type WireEvent =
  | ModelEvent
  /** The model stopped for a reason that is neither its own end, a limit nor a refusal. */
  | { type: "failure"; reason: string }
  /** Nothing follows. */
  | { type: "done" };

type Value = Json | undefined;
type Reader = (data: Json, isWholeBody: boolean) => Iterable<WireEvent>;

const THINKING = { type: "thinking" } as const;
const DONE = { type: "done" } as const;

/** Each makes the reader of one reply. */
export const READERS: Record<ProtocolName, (request: ModelRequest) => Reader> = {
  "openai": () => readChat,
  "openai-responses": responsesReader,
  "anthropic": anthropicReader,
};

/** The service's own words, when a body or an event with a good status reports an error. */
export function errorIn(data: Value): string | undefined {
  const holders = [data, at(data, "0"), at(data, "response"), at(data, "x_groq"), at(data, "choices", "0")];
  const isError = [at(data, "type"), at(data, "object")].includes("error") || at(data, "detail");
  const error = holders.map((holder) => at(holder, "error")).find(hasContent) ?? (isError ? data : undefined);
  return error ? complaintIn(error) || complaintIn(data) || "no reason given" : undefined;
}

function* readChat(data: Json, isWholeBody: boolean): Iterable<WireEvent> {
  const choice = at(data, "choices", "0");
  const message = at(choice, "delta") ?? at(choice, "message");
  if (at(message, "reasoning_content") || at(message, "reasoning")) yield THINKING;
  yield* content(at(message, "content") ?? at(choice, "text"));
  yield* refusal(at(message, "refusal") || undefined);
  for (const kind of ["tool_calls", "function_call", "audio", "images"]) {
    if (hasContent(at(message, kind))) yield { type: "unread", kind };
  }
  const counts = at(data, "usage") ?? at(data, "x_groq", "usage");
  yield usage(at(counts, "prompt_tokens"), at(counts, "completion_tokens"), at(counts, "cost"));
  yield* stop(at(choice, "finish_reason"));
  if (isWholeBody && choice) yield DONE;
}

function responsesReader({ maxTokens }: ModelRequest): Reader {
  let isCommentary = false;
  let itemWasStreamed = false;
  let anyWasRead = false;

  function* readItem(item: Value): Iterable<WireEvent> {
    if (at(item, "phase") === "commentary") yield THINKING;
    else yield* content(at(item, "type") === "message" ? at(item, "content") : item);
  }

  function* readEnd(response: Value, status: Value): Iterable<WireEvent> {
    const output = at(response, "output");
    if (!anyWasRead && Array.isArray(output)) { for (const item of output) yield* readItem(item); }
    const written = at(response, "usage", "output_tokens");
    yield usage(at(response, "usage", "input_tokens"), written, at(response, "usage", "cost"));
    // llama.cpp says "completed" of a reply that it cut.
    if (status === "completed") yield { type: "end", cutShort: Number(written) >= (maxTokens ?? Infinity) };
    else if (status === "incomplete") yield* stop(at(response, "incomplete_details", "reason") ?? "length");
    else yield* stop(status);
    yield DONE;
  }

  return function* (data) {
    const type = stringAt(data, "type") ?? "";
    const status = /^response\.(completed|incomplete|failed|cancelled)$/.exec(type)?.[1];
    if (status) yield* readEnd(at(data, "response"), at(data, "response", "status") ?? status);
    else if (!type && at(data, "output")) yield* readEnd(data, at(data, "status") ?? "completed");
    else if (type === "response.output_item.added") {
      isCommentary = at(data, "item", "phase") === "commentary";
      if (at(data, "item", "type") === "reasoning") yield THINKING;
    } else if (type === "response.output_item.done") {
      const isMessage = at(data, "item", "type") === "message";
      if (!isMessage || !itemWasStreamed) yield* readItem(at(data, "item"));
      if (isMessage) [anyWasRead, itemWasStreamed] = [anyWasRead || !isCommentary, false];
    } else if (type.startsWith("response.reasoning") || (isCommentary && type.endsWith(".delta"))) yield THINKING;
    else if (type === "response.output_text.delta" || type === "response.refusal.delta") {
      itemWasStreamed = anyWasRead = true;
      yield* (type === "response.refusal.delta" ? refusal : content)(at(data, "delta"));
    } else if (type.endsWith(".delta")) yield { type: "unread", kind: type };
  };
}

function anthropicReader(): Reader {
  const inputs = new Map<string, number>();
  return function* (data) {
    const type = at(data, "type");
    const isWhole = Array.isArray(at(data, "content"));
    yield* content(at(data, "content") ?? at(data, "content_block"));
    if (type === "content_block_delta") yield* content(at(data, "delta"));

    const counts = at(data, "usage") ?? at(data, "message", "usage");
    for (const name of ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]) {
      const count = at(counts, name);
      if (typeof count === "number" && count > 0) inputs.set(name, count);
    }
    const input = inputs.size > 0 ? [...inputs.values()].reduce((sum, count) => sum + count) : undefined;
    // The output count at the start is a placeholder, which an interrupted reply would otherwise keep.
    yield usage(input, at(data, "usage", "output_tokens"), at(counts, "cost"));

    const ending = isWhole ? data : at(data, "delta");
    yield* refusal(at(ending, "stop_reason") === "refusal" ? at(ending, "stop_details", "explanation") : undefined);
    yield* stop(at(ending, "stop_reason"));
    if (isWhole || type === "message_stop") yield DONE;
  };
}

/** Text, one part or a list of parts, in any of the protocols. */
function* content(value: Value): Iterable<WireEvent> {
  for (const part of [value ?? []].flat()) {
    const kind = stringAt(part, "type")?.replace(/_delta$/, "");
    const text = typeof part === "string" ? part : stringAt(part, "text");
    if (/thinking|reasoning|signature/.test(kind ?? "") || at(part, "thought") === true) yield THINKING;
    else if (kind === "refusal") yield* refusal(at(part, "refusal") ?? "");
    else if (text !== undefined && (!kind || kind === "text" || kind === "output_text")) yield { type: "text", text };
    else yield { type: "unread", kind: kind ?? "untyped" };
  }
}

function* refusal(words: Value): Iterable<WireEvent> {
  if (typeof words === "string") yield { type: "refusal", words };
}

function* stop(reason: Value): Iterable<WireEvent> {
  if (reason) {
    yield typeof reason === "string" && endingFor(reason) || { type: "failure", reason: JSON.stringify(reason) };
  }
}

function usage(input_tokens: Value, output_tokens: Value, cost: Value): WireEvent {
  const counts = Object.entries({ input_tokens, output_tokens, cost }).filter(([, count]) => typeof count === "number");
  return { type: "usage", usage: Object.fromEntries(counts) as Usage };
}

function hasContent(value: Value): boolean {
  return !!value && (typeof value !== "object" || Object.values(value).some(Boolean));
}

function at(value: Value, ...path: string[]): Value {
  const child = (node: Value, key: string): Value =>
    Array.isArray(node) || isObject(node) ? (node as JsonObject)[key] : undefined;
  return path.reduce(child, value) ?? undefined;
}

function stringAt(value: Value, key: string): string | undefined {
  const member = at(value, key);
  return typeof member === "string" ? member : undefined;
}
