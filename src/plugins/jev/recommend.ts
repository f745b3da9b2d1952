// `jev_recommend`: shortlist the candidates, then judge the best few on their full descriptions.

import type { Call, CatalogKind } from "../../core/host.ts";
import { untilAborted } from "../../lib/abort.ts";
import { checkAnswer, type Choice, type Noul } from "./answers.ts";
import { type Candidate, gather, type Wanted } from "./candidates.ts";
import type { Questions } from "./questions.ts";
import { type Receipt, type Session, withSession } from "./session.ts";
import type { Settings } from "./settings.ts";
import { choiceAmong, NO_BELOW, NONE, shortlist, usable } from "./shortlist.ts";

const DESCRIPTION_LENGTH = 1500;
const BODY_LENGTH = 700;
const RUNNERS_UP = 3;
const CLOSE_WITHIN = 0.15;
const ALSO_NEEDED_FROM = 0.7;

interface Verdict {
  pick: string | null;
  kind?: CatalogKind;
  probability?: number;
  confidence?: number;
  close?: true;
  /** Other skills that the task needs as well. */
  also?: string[];
  next: { name: string; kind?: CatalogKind; probability: number }[];
}

export type Recommendation = Verdict & Receipt & { considered: number };

export function recommend(
  input: Wanted & { task: string },
  call: Call<Settings>,
  ownNames: string[],
): Promise<Recommendation> {
  return withSession(call, async (session) => {
    const candidates = await untilAborted(session.signal, gather(input, call, ownNames));
    const { task } = input;
    const { best, confidence } = await shortlist(task, candidates, session);
    const verdict = best.length > 0 ? await judge(task, best, session) : { pick: null, confidence, next: [] };
    return { ...verdict, considered: candidates.length, ...session.receipt() };
  });
}

async function judge(task: string, finalists: Candidate[], session: Session): Promise<Verdict> {
  const described = await untilAborted(session.signal, Promise.all(finalists.map((one) => describe(one, session))));
  const choice = choiceAmong(finalists.map(({ label }, n) => [label, described[n] || null]));
  const fitQuestions: Questions = new Map(finalists.map(({ label }, n) => [`fit${n}`, {
    type: "noul",
    instructions: `Does the task, or a part of it, call for ${label}?\n${described[n]}`,
  }]));
  const replies = await session.ask({ task }, new Map([["pick", choice], ...fitQuestions]));
  const answer = usable<Choice>(checkAnswer(choice, replies.get("pick")));
  const fits = [...fitQuestions].map(([id, question]) => usable<Noul>(checkAnswer(question, replies.get(id))).noul);

  const none = answer.probabilities[NONE] ?? 0;
  const ranked = finalists
    .map((candidate, n) => ({
      ...candidate,
      fit: fits[n] ?? 0,
      probability: answer.probabilities[candidate.label] ?? 0,
    }))
    .sort((a, b) => b.probability - a.probability);
  // A choice is only relative, so the pick must also fit on its own.
  const pick = ranked.find(({ fit, probability }) => fit >= NO_BELOW && probability > none);
  const others = ranked.filter((candidate) => candidate !== pick);
  // The runner-up to a pick may be "none"; the runner-up to "none" must be one that fits.
  const rivals = pick ? [{ probability: none }, ...others] : others.filter(({ fit }) => fit >= NO_BELOW);
  const rival = Math.max(0, ...rivals.map(({ probability }) => probability));
  const also = others.filter(({ kind, fit }) => pick && kind === "skill" && fit >= ALSO_NEEDED_FROM);
  return {
    pick: pick?.name ?? null,
    kind: pick?.kind,
    probability: pick?.probability,
    // Jev's confidence is in its own choice, and says nothing for a pick that overrules it.
    confidence: (pick?.label ?? NONE) === answer.choice ? answer.confidence : undefined,
    close: rival > 0 && (pick?.probability ?? none) - rival < CLOSE_WITHIN ? true : undefined,
    also: also.length > 0 ? also.map(({ name }) => name) : undefined,
    next: others.filter(({ probability }) => probability > 0).slice(0, RUNNERS_UP)
      .map(({ name, kind, probability }) => ({ name, kind, probability })),
  };
}

async function describe(candidate: Candidate, session: Session): Promise<string> {
  // A body only adds detail; a skill whose file has gone is still judged on its description.
  const body = await candidate.body?.().catch(() => undefined);
  const description = session.excerpt(candidate.description ?? "", DESCRIPTION_LENGTH);
  return `${description}\n${session.excerpt(body ?? "", BODY_LENGTH)}`.trim();
}
