// The approval rule: whether the saved policy sends a text on its own, and what happens when it does not.

import type { Call } from "../../core/host.ts";
import { messageOf } from "../../lib/errors.ts";
import { clip } from "../../lib/text.ts";
import { askUser } from "./ask-user.ts";
import type { Consultation } from "./consultation.ts";
import { endpointsOf } from "./destination.ts";
import { type Decision, NotSent } from "./outcome.ts";
import { holdsPin, pin, pinsPath } from "./pin.ts";
import { stored } from "./records.ts";
import { review } from "./reviewer.ts";
import type { Settings } from "./settings.ts";
import { change, type Reason, REASONS } from "./wording.ts";

/** Who allows the text without a person, or else what stands in the way. */
interface Ruling {
  by?: Decision["by"];
  obstacle?: Reason;
}

interface Standing {
  /** The call says that it needs no person. */
  waived: boolean;
  /** No model made the call, so none could waive anything. */
  isPerson?: boolean;
  /** Only a person can send it then. */
  isOverBudget: boolean;
}

/** Returns once the consultation's draft, as it then stands, may be sent. Throws `NotSent` otherwise. */
export async function approve(consultation: Consultation, standing: Standing, call: Call<Settings>): Promise<void> {
  const { setup, decision } = consultation;
  const { approvalMode: mode, reviewFallback } = setup.settings;
  const { by, obstacle }: Ruling = mode === "manual"
    ? {}
    : standing.isOverBudget
    ? { obstacle: "budget" }
    : await decideAlone(consultation, standing, call);
  if (by) {
    decision.by = by;
    return;
  }
  call.signal.throwIfAborted();
  if (obstacle && !decision.reason) {
    decision.reason = REASONS[obstacle].en;
    call.keepWording?.(decision.reason, REASONS[obstacle]);
  }
  const remedy = remedyFor(consultation, obstacle, call);

  if (mode !== "manual" && reviewFallback === "skip") {
    throw new NotSent(
      "review_required",
      `Nothing was sent, since reviewFallback is skip. ${remedy}`,
      change("check", "reviewFallback"),
    );
  }
  const answer = call.user ? await askUser(consultation, obstacle, call.user).catch(promptFailed) : "unanswered";
  call.signal.throwIfAborted();
  if (answer === "unshowable") {
    const step = obstacle === "endpoint"
      ? remedy
      : "Put what matters into the call itself, as text, and call it directly.";
    throw new NotSent("review_required", `Nothing was sent: the prompt here cannot show all of this request. ${step}`);
  }
  if (answer === "unanswered") {
    throw new NotSent("review_required", `Nothing was sent: no person answered or could be asked. ${remedy}`);
  }
  if (answer === "declined") {
    throw new NotSent("denied", `Nothing was sent: the person or the harness's policy declined. ${remedy}`);
  }
  decision.by = "person";
  if (typeof answer === "object") {
    decision.user_said = consultation.withoutKey(answer.refusedWith);
    throw new NotSent("denied", "The user refused, so nothing was sent. Go by their words in approval.user_said.");
  }
  if (answer !== "send") {
    throw new NotSent("denied", "The user refused, so nothing was sent. Go on without it; do not ask again.");
  }
  if (obstacle === "endpoint") stored(call, () => pin(call, setup));
}

function promptFailed(error: unknown): never {
  if (error instanceof NotSent) throw error;
  const cause = clip(messageOf(error), 300);
  throw new NotSent(
    "review_required",
    `Nothing was sent: the harness failed to ask (${cause}). Tell the user of this.`,
  );
}

async function decideAlone(consultation: Consultation, standing: Standing, call: Call<Settings>): Promise<Ruling> {
  const { setup, draft, decision } = consultation;
  if (!stored(call, () => holdsPin(call, setup))) return { obstacle: "endpoint" };
  if (decision.mode === "always") return { by: "policy" };
  // Before the reviewer, which must not see such a text either.
  if (draft.masked.length + draft.exposed.length > 0) return { obstacle: "finding" };
  if (decision.mode === "self") {
    return standing.waived ? { by: "tag" } : { obstacle: standing.isPerson ? "own" : "tag" };
  }

  if (!setup.reviewer) return { obstacle: "noReviewer" };
  consultation.markReviewing(setup.reviewer.model);
  const { allowed, reason, failure, usage, sent } = await review(draft.text, setup.reviewer, setup, call.signal);
  consultation.mayHaveReachedReviewer = sent;
  decision.reason = consultation.withoutKey(reason);
  consultation.reviewerFailure = failure;
  call.keepWording?.(decision.reason, failure);
  decision.reviewer = { model: setup.reviewer.model, usage, sent: sent ? undefined : false };
  return allowed ? { by: "reviewer" } : { obstacle: "reviewer" };
}

function remedyFor({ setup, decision: { mode } }: Consultation, obstacle: Reason | undefined, call: Call): string {
  if (obstacle !== "endpoint") {
    const inPerson = "The user (not you) can approve it when asked in a session or at a terminal";
    if (mode === "manual") {
      return `${inPerson}, or let a reviewer model decide: ${call.howToSet("approvalMode", "auto")}.`;
    }
    if (obstacle === "noReviewer") return `The user (not you) can ${call.howToSet("reviewerProvider", "another")}.`;
    return setup.settings.reviewFallback === "skip"
      ? `To be asked in such a case, the user (not you) can ${call.howToSet("reviewFallback", "ask")}.`
      : `${REASONS[obstacle ?? "tag"].en.replace(/:$/, ".")} ${inPerson}.`;
  }
  const step = call.hasOnlyFileSettings?.()
    ? `add ${endpointsOf(setup).map((one) => JSON.stringify(one)).join(" and ")} to the endpoints in ${pinsPath(call)}`
    : `choose the mode again: ${call.howToSet("approvalMode", mode)}`;
  return `To allow the new endpoint, the user (not you) can ${step}.`;
}
