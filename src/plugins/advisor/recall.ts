// What a card is told of a consultation, from its record.

import { existsSync } from "node:fs";
import type { CallReference } from "../../core/call-views.ts";
import type { Host } from "../../core/host.ts";
import type { Result } from "./outcome.ts";
import { digest, previewPath, readRecord } from "./records.ts";

export interface Recalled {
  /** Who has to act next, while it is under way. */
  waitsFor?: "user" | "decision" | "advisor";
  endpoint: string;
  /** Exactly what was, or would have been, sent. */
  request: string;
  result: Result;
}

export function recall(
  { conversationId, callId, requestId, isRunning }: CallReference,
  host: Host,
): Recalled | undefined {
  const id = requestId ?? digest(conversationId, callId);
  const record = readRecord(host.dataDir(), id);
  if (typeof record !== "object") return undefined;
  const { stage, endpoint, text: request, result } = record;
  if (!isRunning || stage === "done") return { endpoint, request, result };
  const decider = existsSync(previewPath(host.dataDir(), id)) ? "user" : "decision";
  // The card asks again and again meanwhile, and the prompt has the text.
  return { waitsFor: stage === "sending" ? "advisor" : decider, endpoint, request: "", result };
}
