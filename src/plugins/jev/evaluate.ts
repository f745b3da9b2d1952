// `jev_evaluate` and `jev_check_connection`: one request, each answer checked on its own.

import type { Evidence } from "../../core/evidence/schema.ts";
import type { Call } from "../../core/host.ts";
import { invalidArguments } from "../../core/invoke.ts";
import { unstringExact } from "../../lib/arguments.ts";
import { now } from "../../lib/clock.ts";
import { PluginError } from "../../lib/errors.ts";
import { isDeeperThan, type Json, ordered } from "../../lib/json.ts";
import type { Answer } from "./answers.ts";
import type { Questions } from "./questions.ts";
import type { Route } from "./route.ts";
import { assertFits, type Receipt, Session } from "./session.ts";
import type { Settings } from "./settings.ts";

const MAX_DEPTH = 60;
const MOST_NOTES = 3;

export type Answers = Record<string, Answer>;

export interface Evaluation extends Receipt {
  answers: Answers;
  /** Files of a folder or diff that were not sent. */
  leftOut?: { count: number; first: string[] };
}

export async function evaluate(
  { state: written, evidence = [], questions }: { state?: unknown; evidence?: Evidence[]; questions: Questions },
  call: Call<Settings>,
): Promise<Evaluation> {
  const given = unstringExact(written) as Json | undefined;
  assertSendable(given ?? "", questions);
  const session = await Session.open(call);
  const faults = undescribedLevels(questions, session.route);
  if (faults.length > 0) throw invalidArguments(faults);

  const pieces = evidence.length > 0 ? await (await import("./evidence.ts")).readEvidence(evidence, call, session) : [];
  const read = pieces.map(({ title, text }) => ({ source: title, text }));
  const state = read.length === 0 ? given ?? "" : { ...given !== undefined && { state: given }, evidence: read };
  const answers = await session.inTime(async () => (await answersTo(state, questions, session)).answers);
  const leftOut = pieces.flatMap((piece) => piece.leftOut);
  const { model, ...rest } = session.receipt();
  return { model, answers, ...rest, leftOut: firstOf(leftOut) };
}

export async function answersTo(
  state: Json,
  questions: Questions,
  session: Session,
): Promise<{ answers: Answers; truncated?: string }> {
  const { answer, truncated } = await session.ask(state, questions);
  return { answers: ordered([...questions.keys()].map((id) => [id, answer(id)])), truncated };
}

/** Before masking, so that oversized input costs no scan. */
export function assertSendable(state: Json, questions: Questions): void {
  const content = [state, ...questions.values()] as Json[];
  if (isDeeperThan(content, MAX_DEPTH)) {
    throw invalidArguments([`state and questions may nest ${MAX_DEPTH} deep at most`]);
  }
  assertFits(JSON.stringify(content));
}

/** A self-hosted server may be tuned to bare levels, and is sent their numbers. */
export function undescribedLevels(questions: Questions, { provider }: Route): string[] {
  return [...questions]
    .filter(([, question]) => provider !== "custom" && question.type === "score" && question.criteria.includes(null))
    .map(([id]) => `questions.${id}.criteria must describe every level`);
}

/** Keeps a result short, however many notes there are. */
export function firstOf(notes: string[]): { count: number; first: string[] } | undefined {
  return notes.length > 0 ? { count: notes.length, first: notes.slice(0, MOST_NOTES) } : undefined;
}

export type Connection = Receipt & { ok: true; ms: number };

export async function checkConnection(call: Call<Settings>): Promise<Connection> {
  const started = now();
  const questions: Questions = new Map([["probe", { type: "noul", instructions: "Is this a greeting?" }]]);
  const { model, answers, usage } = await evaluate({ state: "Hello", questions }, call);
  if (!answers.probe || "error" in answers.probe) {
    throw new PluginError(
      "bad_response",
      "The service replied, but with no usable answer. Check the base URL and model.",
    );
  }
  return { ok: true, model, ms: Math.round(now() - started), usage };
}
