// Collects one model reply under a time and a size limit, keeping whatever came before a failure.

import { knownCauseOf } from "../../core/causes.ts";
import type { ModelEvent, ModelRequest, Usage } from "../../core/models.ts";
import { isTimeout, untilAborted, withDeadline } from "../../lib/abort.ts";
import { messageOf, PluginError } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import { sentences } from "../../lib/language.ts";
import { clip } from "../../lib/text.ts";
import type { Destination } from "./destination.ts";
import { liveAdvice, withoutReasoning } from "./inline-reasoning.ts";
import type { Outcome } from "./outcome.ts";
import type { fields } from "./settings.ts";
import { change } from "./wording.ts";

export interface Limits {
  timeoutMs: number;
  maxBytes: number;
  /** The settings that raise each limit, if not the advisor's own. */
  settings?: Record<"time" | "tokens" | "bytes", keyof typeof fields>;
}

/** The text is as the model wrote it: no key is masked in it. */
export type Progress = Extract<ModelEvent, { type: "text" | "thinking" }>;

type Ending = Pick<Outcome, "status" | "message" | "forUser">;

const ADVISOR_SETTINGS = { time: "timeoutMs", tokens: "maxOutputTokens", bytes: "maxOutputBytes" } as const;
const UNREAD = { en: "Parts of the reply are not text, and are left out.", zh: "回复中有些部分不是文本，已略去。" };
const INPUT_CUT = { en: "The model probably saw only a part of the request.", zh: "模型很可能只看到了请求的一部分。" };

export async function collectReply(
  { service, model }: Destination,
  request: Omit<ModelRequest, "model">,
  { timeoutMs, maxBytes, settings = ADVISOR_SETTINGS }: Limits,
  cancelled: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Outcome> {
  let received = "";
  let usage: Usage | undefined;
  let sent = false;
  let cutShort: boolean | undefined;
  let refusal: string | undefined;
  let thought = false;
  const unread = new Set<string>();
  const adviceIn = liveAdvice();

  function take(piece: string): void {
    received += piece;
    if (!piece || !onProgress) return;
    const text = adviceIn(piece);
    onProgress(text ? { type: "text", text } : { type: "thinking" });
  }

  async function read(signal: AbortSignal): Promise<Ending> {
    let room = maxBytes;
    sent = true;
    for await (const event of service.stream({ ...request, model, setSent: (value) => sent = value }, signal)) {
      if (event.type === "usage" && Object.keys(event.usage).length > 0) usage = { ...usage, ...event.usage };
      if (event.type === "end") cutShort = event.cutShort;
      if (event.type === "refusal") refusal = clip(`${refusal ?? ""}${event.words ?? ""}`, 2000);
      if (event.type === "unread" && unread.size < 5) {
        unread.add(/^[\w. -]{1,40}$/.test(event.kind) ? event.kind : "other");
      }
      if (event.type === "thinking") {
        thought = true;
        onProgress?.(event);
      }
      if (event.type !== "text") continue;
      if (byteLength(event.text) > room) {
        take(event.text.slice(0, new TextEncoder().encodeInto(event.text, new Uint8Array(room)).read));
        const message = `The reply was cut at ${maxBytes} bytes (${settings.bytes}).`;
        return { status: "ok", message, forUser: change("raise", settings.bytes) };
      }
      take(event.text);
      room -= byteLength(event.text);
    }
    if (refusal !== undefined) {
      return { status: "refused", message: "The model or its service refused to answer." };
    }
    if (cutShort === undefined) throw new Error("the stream ended before the reply did");
    const message = `The service cut the reply at its token limit (${settings.tokens}, or the model's context).`;
    return cutShort ? { status: "ok", message, forUser: change("raise", settings.tokens) } : { status: "ok" };
  }

  function failure(error: unknown): Ending {
    if (cancelled.aborted) return { status: "cancelled", message: `Cancelled ${sent ? "after" : "before"} sending.` };
    const fate = sent ? "It was not sent again." : "Nothing was sent.";
    if (isTimeout(error)) {
      const message = `No whole reply came within ${timeoutMs} ms (${settings.time}). ${fate}`;
      return { status: "timeout", message, forUser: change("raise", settings.time) };
    }
    const step = error instanceof PluginError ? "" : " The user can check the service, the model and the key.";
    const cause = messageOf(error).replace(/\.$/, "");
    return {
      status: "provider_error",
      message: `The request failed: ${cause}. ${fate}${step}`,
      forUser: knownCauseOf(error),
    };
  }

  let ending = await withDeadline(cancelled, timeoutMs, (signal) => untilAborted(signal, read(signal))).catch(failure);
  const advice = withoutReasoning(received);
  const text = advice.trim() ? advice : "";
  if (!text && ending.status === "ok") {
    const message = ending.message
      ? `The model used its whole output budget on reasoning. The user can raise ${
        cutShort ? settings.tokens : settings.bytes
      } or lower reasoningEffort.`
      : `The model replied with ${
        thought || advice !== received ? "reasoning but " : ""
      }no text. Other words may get a reply.`;
    ending = { ...ending, status: "empty_reply", message };
  }
  const gaps = [
    ending.message,
    unread.size > 0 && `Parts of the reply could not be read as text, and are left out: ${[...unread].join(", ")}.`,
  ].filter(Boolean);
  const warning = inputWarning(request, usage);
  return {
    status: ending.status,
    // A refusal's words go where the advice would, so that keys are masked in them alike.
    text: [text, refusal].filter(Boolean).join("\n\n"),
    message: [...gaps, ...warning].join(" ") || undefined,
    forUser: sentences(ending.forUser, unread.size > 0 && UNREAD, warning.length > 0 && INPUT_CUT),
    truncated: !!text && gaps.length > 0,
    usage,
    sent,
  };
}

/** Words, short numbers and runs of signs: about the fewest tokens that any tokenizer makes of a text. */
const PIECES = /[^\s\p{L}\p{N}]?(\p{sc=Han}{1,3}|[\p{L}\p{M}]{1,16})|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;
/** No server's context is smaller, so a shorter request is never cut. */
const SMALLEST_CONTEXT = 512;

/** Ollama cuts a prompt to fit its context, and says so only in its own log. */
function inputWarning({ system, prompt }: Omit<ModelRequest, "model">, usage: Usage | undefined): string[] {
  const counted = usage?.input_tokens;
  const fewest = `${system} ${prompt}`.match(PIECES)?.length ?? 0;
  if (!counted || fewest <= SMALLEST_CONTEXT || counted >= 0.75 * fewest) return [];
  return [
    `The service counted ${counted} input tokens of about ${fewest} or more, so it probably cut the request and the ` +
    "model saw only a part. Send less, or the user can raise the server's context length.",
  ];
}
