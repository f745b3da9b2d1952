// How a consultation can end.

import type { Usage } from "../../core/models.ts";
import type { Text } from "../../lib/language.ts";
import type { Settings } from "./settings.ts";

export type Status =
  | "ok"
  | "denied"
  | "review_required"
  | "cancelled"
  | "disabled"
  | "not_configured"
  | "configuration_changed"
  | "budget_exhausted"
  | "storage_unavailable"
  | "conflict"
  | "provider_error"
  | "refused"
  | "timeout"
  | "empty_reply"
  | "unknown";

export interface Decision {
  mode: Settings["approvalMode"];
  /** Who allowed or refused it. Absent when nobody did. */
  by?: "person" | "tag" | "reviewer" | "policy";
  /** The reviewer's reason, or why the mode did not decide alone. */
  reason?: string;
  /** What the person typed as they refused. */
  user_said?: string;
  /** `sent` is there only where the text did not reach it. */
  reviewer?: { model: string; usage?: Usage; sent?: false };
}

export interface Outcome {
  status: Status;
  /** The advice, or as much as came. */
  text: string;
  /** The cause and the next step, whenever there is no whole advice. */
  message?: string;
  /** The same for a person, where it says more than the status. */
  forUser?: Text;
  truncated: boolean;
  usage?: Usage;
  /** Whether the request may have left the machine. A result leaves it out beside advice, and in 0.1.0 always. */
  sent?: boolean;
}

export interface Result extends Omit<Outcome, "forUser"> {
  request_id: string;
  model?: string;
  approval?: Decision;
  masked?: string[];
  /** What the person changed before approving, so that the model knows which request the advice answers. */
  edited?: string[];
  calls_left?: number;
}

/** Ends a consultation before anything reaches the advisor. */
export class NotSent extends Error {
  readonly status: Status;
  readonly forUser?: Text;

  constructor(status: Status, message: string, forUser?: Text) {
    super(message);
    this.status = status;
    this.forUser = forUser;
  }
}
