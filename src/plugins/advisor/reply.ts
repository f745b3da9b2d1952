// Collects one model reply under a time and a size limit, keeping whatever came before a failure.

import type { ModelRequest, Usage } from "../../core/models.ts";
import { isTimeout, untilAborted, withDeadline } from "../../lib/abort.ts";
import { messageOf } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import type { Destination } from "./destination.ts";
import type { Outcome } from "./outcome.ts";

export interface Limits {
  timeoutMs: number;
  maxBytes: number;
}

type Ending = Pick<Outcome, "status" | "message">;

export async function collectReply(
  { service, model }: Destination,
  request: Omit<ModelRequest, "model">,
  { timeoutMs, maxBytes }: Limits,
  cancelled: AbortSignal,
): Promise<Outcome> {
  let received = "";
  let usage: Usage | undefined;

  async function read(signal: AbortSignal): Promise<Ending> {
    let room = maxBytes;
    let ending: Ending | undefined;
    for await (const event of service.stream({ ...request, model }, signal)) {
      if (event.type === "usage") usage = { ...usage, ...event.usage };
      if (event.type === "end") {
        ending = {
          status: "ok",
          message: event.cutShort ? "The service cut the reply short, most likely at its token limit." : undefined,
        };
      }
      if (event.type !== "text") continue;
      if (byteLength(event.text) > room) {
        received += event.text.slice(0, new TextEncoder().encodeInto(event.text, new Uint8Array(room)).read);
        return { status: "ok", message: `The reply was cut at ${maxBytes} bytes (maxOutputBytes).` };
      }
      received += event.text;
      room -= byteLength(event.text);
    }
    if (ending) return ending;
    throw new Error("the stream ended before the reply did");
  }

  const ending = await withDeadline(cancelled, timeoutMs, (signal) => untilAborted(signal, read(signal))).catch(
    (error): Ending => {
      if (cancelled.aborted) return { status: "cancelled", message: "Cancelled after sending." };
      if (isTimeout(error)) {
        return {
          status: "timeout",
          message: `No whole reply came within ${timeoutMs} ms (timeoutMs). It was not sent again.`,
        };
      }
      const step = "It was not sent again. The user can check the service, the model and the key.";
      return {
        status: "provider_error",
        message: `The request failed: ${messageOf(error).replace(/\.$/, "")}. ${step}`,
      };
    },
  );

  // Local servers put a thinking model's reasoning in the text itself.
  const text = received.replace(/^\s*<think>[^]*?(<\/think>\s*|$)/, "");
  if (text.trim()) return { ...ending, text, truncated: ending.message !== undefined, usage };
  if (ending.status !== "ok") return { ...ending, text: "", truncated: false, usage };
  const message = ending.message
    ? "The model used its whole output budget on reasoning. The user can raise maxOutputTokens or lower reasoningEffort."
    : "The model replied with no text. Go on without advice, or ask in other words.";
  return { status: "empty_reply", message, text: "", truncated: false, usage };
}
