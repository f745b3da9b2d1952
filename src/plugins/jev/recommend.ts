// `jev_recommend`: shortlist the candidates, then judge the best few on their full descriptions.

import type { Call, CatalogKind } from "../../core/host.ts";
import { untilAborted } from "../../lib/abort.ts";
import type { Noul } from "./answers.ts";
import { type Candidate, gather, type Wanted } from "./candidates.ts";
import type { Questions } from "./questions.ts";
import { type Receipt, Session } from "./session.ts";
import type { Settings } from "./settings.ts";
import { choiceAmong, ConfusedError, NO_BELOW, NONE, pickIn, shortlist, usable } from "./shortlist.ts";

const DESCRIPTION_LENGTH = 1500;
const BODY_LENGTH = 700;
const RUNNERS_UP = 3;
const CLOSE_WITHIN = 0.15;
const ALSO_NEEDED_FROM = 0.7;

interface Verdict {
  pick: string | null;
  kind?: CatalogKind;
  /** With no pick, the probability that nothing fits. */
  probability?: number;
  confidence?: number;
  close?: true;
  /** Other skills that the task needs as well. */
  also?: string[];
  next: { name: string; kind?: CatalogKind; probability?: number; ruledOut?: string; fit?: number }[];
  /** Why there is no pick, where that is not because nothing fits. */
  undecided?: string;
}

export type Recommendation = Verdict & Receipt & { considered: number };

type Request = Wanted & { task: string };

export async function recommend(input: Request, call: Call<Settings>, ownNames: string[]): Promise<Recommendation> {
  const session = await Session.open(call);
  return await session.inTime(() => choose(input, call, ownNames, session));
}

export async function choose(
  input: Request,
  call: Call,
  ownNames: string[],
  session: Session,
): Promise<Recommendation> {
  const candidates = await untilAborted(session.signal, gather(input, call, ownNames));
  let verdict: Verdict;
  try {
    const { best, ...certainty } = await shortlist(input.task, candidates, session);
    verdict = best.length > 0 ? await judge(input.task, best, session) : { pick: null, ...certainty, next: [] };
  } catch (error) {
    if (!(error instanceof ConfusedError)) throw error;
    verdict = { pick: null, undecided: error.message, next: [] };
  }
  return { ...verdict, considered: candidates.length, ...session.receipt() };
}

async function judge(task: string, finalists: Candidate[], session: Session): Promise<Verdict> {
  const described = await untilAborted(session.signal, Promise.all(finalists.map((one) => describe(one, session))));
  const choice = choiceAmong(finalists.map(({ label }, n) => [label, described[n] || null]));
  const fitQuestions: Questions = new Map(finalists.map(({ label }, n) => [`fit${n}`, {
    type: "noul",
    instructions: `Does the task, or a part of it, call for ${label}?\n${described[n]}`,
  }]));
  const replies = await session.ask({ task }, new Map([["pick", choice], ...fitQuestions]));
  const { shares, ...answer } = pickIn(replies);
  const none = shares[NONE] ?? 0;
  const ranked = finalists
    .map((one, n) => ({ ...one, fit: usable<Noul>(replies.answer(`fit${n}`)).noul, share: shares[one.label] ?? 0 }))
    .sort((a, b) => b.share - a.share || b.fit - a.fit);
  // A choice is only relative, so the pick must also fit on its own.
  const fitting = ranked.filter(({ fit }) => fit >= NO_BELOW);
  const pick = fitting.find(({ share }) => share > none || none === 0);
  const others = ranked.filter((candidate) => candidate !== pick);
  const also = others.filter(({ kind, fit }) => pick && kind === "skill" && fit >= ALSO_NEEDED_FROM);
  const isJevsOwn = (pick?.label ?? NONE) === answer.choice;
  const stated = (share: number): number | undefined => answer.probabilities && share;
  const noneFits = Number((1 - Math.max(...ranked.map(({ fit }) => fit))).toFixed(4));
  return {
    pick: pick?.name ?? null,
    kind: pick?.kind,
    probability: pick ? stated(pick.share) : (isJevsOwn ? stated(none) : undefined) ?? noneFits,
    // Jev's confidence is in its own choice, and says nothing for a pick that overrules it.
    confidence: isJevsOwn ? answer.confidence : undefined,
    close: isClose([none, ...fitting.map(({ share }) => share)]) || undefined,
    also: also.length > 0 ? also.map(({ name }) => name) : undefined,
    next: others.filter(({ share }) => share > 0).slice(0, RUNNERS_UP).map(({ name, kind, share, fit }) => ({
      name,
      kind,
      probability: stated(share),
      ...fit < NO_BELOW && { ruledOut: "does not fit the task", fit },
    })),
  };
}

/** Among those still in the running: what a ruled-out candidate took must not make the rest look alike. */
function isClose(shares: number[]): boolean {
  const [first = 0, second = 0] = shares.toSorted((a, b) => b - a);
  return second > 0 && first - second < CLOSE_WITHIN * shares.reduce((sum, share) => sum + share);
}

async function describe(candidate: Candidate, session: Session): Promise<string> {
  // A body only adds detail; a skill whose file has gone is still judged on its description.
  const body = await candidate.body?.().catch(() => undefined);
  const description = session.door.excerpt(candidate.description ?? "", DESCRIPTION_LENGTH);
  return `${description}\n${session.door.excerpt(body ?? "", BODY_LENGTH)}`.trim();
}
