// The first pass of `jev_recommend`: rank every candidate on a short description, in as many chunks as it takes.

import { PluginError, TooLargeError } from "../../lib/errors.ts";
import type { Json } from "../../lib/json.ts";
import type { Answer, Choice, Noul } from "./answers.ts";
import type { Candidate } from "./candidates.ts";
import { MAX_OPTIONS, type Question, type Questions } from "./questions.ts";
import type { Replies } from "./replies.ts";
import { estimateTokens, type Session } from "./session.ts";

export const NONE = "none";
/** Under this probability a yes-or-no question counts as no, as in TypeSafe's skill recipe. */
export const NO_BELOW = 0.3;

const FINALISTS = 5;
const SUMMARY_LENGTH = 240;
/** Well under Jev's 32,768, since tokens are only estimated. */
const CHUNK_TOKENS = 26_000;
/** Over hundreds of options, two decimals round much of a flat tail to zero. */
const MOST_LOST = 0.75;

const WANTS_ACTION = [
  "Does the task ask for something to be done or produced?",
  "Would a tool, a specialised procedure or a delegate help with the task?",
  "Does the task need more than a short reply from general knowledge?",
];

export interface Ranking {
  /** Best first. Empty when nothing fits. */
  best: Candidate[];
  /** How sure Jev was of "none", for when that settles it. */
  probability?: number;
  confidence?: number;
}

export function choiceAmong(options: [label: string, description: Json][]): Question {
  return {
    type: "choice",
    instructions: "Which one should a coding agent use for the task?",
    criteria: Object.fromEntries([...options, [NONE, "None of the others fits the task."]]),
  };
}

/** A pick never rests on a guess, so one bad answer fails the call. */
export function usable<T extends Choice | Noul>(answer: Answer): T {
  if ("error" in answer) throw new PluginError("bad_answer", answer.error);
  return answer as T;
}

/** The server could not tell the options apart. It may with fewer. */
export class ConfusedError extends TooLargeError {}

/** The answer to the question `pick`, and each option's share. An answer with no probabilities gives its choice all. */
export function pickIn(replies: Replies, mostLost?: number): Choice & { shares: Record<string, number> } {
  const cause = replies.confusion("pick");
  if (cause) throw new ConfusedError("bad_answer", `No pick: ${cause}. Pass fewer candidates, or decide without Jev.`);
  const answer = usable<Choice>(replies.answer("pick", mostLost));
  return { ...answer, shares: answer.probabilities ?? { [answer.choice]: 1 } };
}

export async function shortlist(task: string, candidates: Candidate[], session: Session): Promise<Ranking> {
  if (candidates.length <= FINALISTS) return { best: candidates };
  const summaries = new Map(
    candidates.map((one) => [one, session.door.excerpt(one.description ?? "", SUMMARY_LENGTH)]),
  );

  async function rankChunks(chunks: Candidate[][]): Promise<Ranking> {
    const rankings = await Promise.all(chunks.map(rankChunk));
    const best = rankings.flatMap((ranking) => ranking.best);
    // Probabilities from different chunks do not compare, so their winners meet again.
    if (best.length > FINALISTS) return rankChunks(split(best, summaries, task));
    const leastSure = rankings.reduce((a, b) => (b.probability ?? 1) < (a.probability ?? 1) ? b : a);
    return { ...leastSure, best };
  }

  async function rankChunk(chunk: Candidate[]): Promise<Ranking> {
    try {
      return await rank(task, chunk, summaries, session);
    } catch (error) {
      // Self-hosted servers take fewer options than TypeSafe, and say so only when asked.
      if (!(error instanceof TooLargeError) || chunk.length <= 4 * FINALISTS) throw error;
      return rankChunks([chunk.slice(0, chunk.length >> 1), chunk.slice(chunk.length >> 1)]);
    }
  }

  return await rankChunks(split(candidates, summaries, task));
}

type Summaries = Map<Candidate, string>;

async function rank(task: string, chunk: Candidate[], summaries: Summaries, session: Session): Promise<Ranking> {
  const choice = choiceAmong(chunk.map((candidate) => [candidate.label, summaries.get(candidate) || null]));
  const gates: Questions = new Map(WANTS_ACTION.map((instructions, n) => [`act${n}`, { type: "noul", instructions }]));
  const replies = await session.ask({ task }, new Map([["pick", choice], ...gates]));
  const answer = pickIn(replies, MOST_LOST);
  const wishes = [...gates.keys()].map((id) => usable<Noul>(replies.answer(id)).noul);
  const wantsAction = wishes.reduce((sum, wish) => sum + wish) / wishes.length >= NO_BELOW;

  const byLabel = new Map(chunk.map((candidate) => [candidate.label, candidate]));
  const ranked = Object.keys(answer.shares).flatMap((label) => byLabel.get(label) ?? []);
  return {
    best: wantsAction || answer.choice !== NONE ? ranked.slice(0, FINALISTS) : [],
    probability: answer.probabilities?.[NONE],
    confidence: answer.confidence,
  };
}

function split(candidates: Candidate[], summaries: Summaries, task: string): Candidate[][] {
  const chunks: Candidate[][] = [];
  let room = 0;
  for (const candidate of candidates) {
    const tokens = 12 + estimateTokens(candidate.label + summaries.get(candidate));
    if (tokens > room || chunks.at(-1)?.length === MAX_OPTIONS - 1) {
      chunks.push([]);
      room = CHUNK_TOKENS - estimateTokens(task);
    }
    chunks.at(-1)?.push(candidate);
    room -= tokens;
  }
  return chunks;
}
