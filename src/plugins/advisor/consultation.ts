// One request on its way: its draft, the decision on it, and the record that follows both.

import process from "node:process";
import type { Call } from "../../core/host.ts";
import { now } from "../../lib/clock.ts";
import { claimFile, discardFile, writeAtomically } from "../../lib/files.ts";
import type { Text } from "../../lib/language.ts";
import { maskPersonalData } from "../../lib/redact/index.ts";
import { knownSecrets } from "../../lib/redact/known.ts";
import { clip, visible } from "../../lib/text.ts";
import type { Setup } from "./destination.ts";
import { compose, type Draft, type Masking, type Section } from "./draft.ts";
import { type Decision, NotSent, type Outcome, type Result } from "./outcome.ts";
import {
  type ConsultationRecord,
  digest,
  discardLeftovers,
  previewPath,
  RECORD_VERSION,
  recordPath,
  stored,
} from "./records.ts";
import { afterReview } from "./reviewer.ts";

export interface Identity {
  id: string;
  /** The digest of the call's arguments. */
  arguments: string;
}

/** What a record says until it is done, which is what stays true if the process dies there. */
const INTERRUPTED = {
  deciding: {
    status: "cancelled",
    message: "The call was interrupted before it was sent. Make a new call if you still need it.",
  },
  sending: {
    status: "unknown",
    message: "The call was interrupted while sending, and may have arrived. It is not sent again.",
  },
} as const;

export class Consultation {
  readonly setup: Setup;
  readonly decision: Decision;
  draft: Draft;
  mayHaveReachedReviewer?: boolean;
  reviewerFailure?: Text;
  readonly #identity: Identity;
  readonly #call: Call;
  readonly #masking: Masking;
  readonly #path: string;
  readonly #created = new Date().toISOString();
  /** By the section's title, so that a later edit of a field replaces an earlier one. */
  readonly #edits = new Map<string, string>();
  #sentAt?: number;

  constructor(identity: Identity, sections: Section[], setup: Setup, call: Call) {
    const { approvalMode: mode, maxInputBytes: maxBytes } = setup.settings;
    this.setup = setup;
    this.decision = { mode };
    this.#identity = identity;
    this.#call = call;
    this.#masking = {
      maxBytes,
      masksPersonalData: mode === "always",
      knownKeys: knownSecrets(setup.key?.value),
      workspace: call.workspace,
    };
    this.#path = recordPath(call.dataDir(), identity.id);
    this.draft = compose(sections, this.#masking);
  }

  /** Creates the record. Only the process that creates it may go on, so a call is sent at most once. */
  claim(): void {
    if (stored(this.#call, () => claimFile(this.#path, this.#unfinished("deciding")))) return;
    throw new NotSent("unknown", "Another process is handling this call. It is not sent again.");
  }

  revise(sections: Section[]): void {
    const { masked: earlier, sections: before } = this.draft;
    this.draft = compose(sections, this.#masking);
    for (const { role, title } of before.filter((section) => !sections.includes(section))) {
      const text = this.draft.sections.find((section) => section.title === title)?.text ?? "";
      const change = role === "field" && text
        ? `rewrote ${title} as ${JSON.stringify(clip(text, 2000))}`
        : `dropped ${title}`;
      this.#edits.set(title, `The user ${change}`);
    }
    // Masked text gives no second finding, but its warning still holds.
    this.draft.masked = [
      ...new Set([...earlier.filter((kind) => this.draft.text.includes(`:${kind}]`)), ...this.draft.masked]),
    ];
  }

  async withPreview<T>(show: (path: string) => Promise<T>): Promise<T> {
    const path = previewPath(this.#call.dataDir(), this.#identity.id);
    stored(this.#call, () => {
      discardLeftovers(this.#call.dataDir());
      writeAtomically(path, `${visible(this.draft.text)}\n`);
    });
    try {
      return await show(path);
    } finally {
      discardFile(path);
    }
  }

  /** First in the record, which must tell where the text went if the process dies. */
  markReviewing(model: string): void {
    this.decision.reviewer = { model };
    stored(this.#call, () => writeAtomically(this.#path, this.#unfinished("deciding")));
  }

  markSending(): void {
    const { endpoint, shownAs } = this.setup.advisor.service;
    this.#call.keepWording?.(endpoint, shownAs);
    stored(this.#call, () => writeAtomically(this.#path, this.#unfinished("sending")));
    this.#sentAt = now();
  }

  finish({ sent = false, forUser, ...outcome }: Outcome, callsLeft: number): Result {
    if (!sent && this.mayHaveReachedReviewer) outcome.message = afterReview(outcome.message);
    if (outcome.message) this.#call.keepWording?.(outcome.message, forUser);
    const text = this.withoutKey(outcome.text);
    const result = { ...this.#resultOf({ ...outcome, text, sent: text ? undefined : sent }), calls_left: callsLeft };
    try {
      writeAtomically(this.#path, this.#record("done", result));
      return result;
    } catch {
      // The advice is paid for, so it is returned all the same.
      return { ...result, message: `${result.message ?? ""} This result could not be added to the record.`.trim() };
    }
  }

  /** A reply is left as it came, but for this. */
  withoutKey(text: string): string {
    return this.#masking.knownKeys.reduce((rest, key) => rest.replaceAll(key, "[REDACTED:api key]"), text);
  }

  /** Passes a reply on piece by piece, holding back an end that may be the start of a key. */
  relay(show: (text: string) => void): (piece: string) => void {
    let held = "";
    return (piece) => {
      const text = this.withoutKey(held + piece);
      let end = Math.max(0, text.length - Math.max(0, ...this.#masking.knownKeys.map(({ length }) => length)));
      while (end < text.length && !this.#masking.knownKeys.some((key) => key.startsWith(text.slice(end)))) end++;
      held = text.slice(end);
      show(text.slice(0, end));
    };
  }

  #resultOf({ status, text, ...rest }: Outcome): Result {
    const masked = this.draft.masked.length > 0 ? this.draft.masked : undefined;
    return {
      status,
      text,
      request_id: this.#identity.id,
      ...rest,
      model: this.setup.advisor.model,
      approval: this.decision,
      masked,
      edited: this.#edits.size > 0 ? [...this.#edits.values()] : undefined,
    };
  }

  #unfinished(stage: keyof typeof INTERRUPTED): string {
    return this.#record(stage, this.#resultOf({ ...INTERRUPTED[stage], text: "", truncated: false }));
  }

  #record(stage: ConsultationRecord["stage"], result: Result): string {
    const isUnsent = stage === "deciding" || (stage === "done" && result.sent === false);
    const kept = (text: string): string => isUnsent ? maskPersonalData(text).value : text;
    const record: ConsultationRecord = {
      version: RECORD_VERSION,
      created: this.#created,
      conversation: digest(this.#call.conversation.id),
      arguments: this.#identity.arguments,
      stage,
      pid: stage === "done" ? undefined : process.pid,
      harness: this.#call.harness,
      project: this.#call.workspace,
      duration_ms: this.#sentAt && Math.round(now() - this.#sentAt),
      endpoint: this.setup.advisor.service.endpoint,
      text: kept(this.draft.text),
      result: { ...result, edited: result.edited?.map(kept) },
    };
    return `${JSON.stringify(record, null, 2)}\n`;
  }
}
