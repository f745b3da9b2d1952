// Checks one answer against its question. An answer that cannot be right becomes an error, never a default.

import { isObject, type Json, type JsonObject, ordered } from "../../lib/json.ts";
import type { Question } from "./questions.ts";

interface Distribution {
  /** Highest first, without zeros. */
  probabilities: Record<string, number>;
  confidence?: number;
}

export type Choice = { type: "choice"; choice: string } & Distribution;
export type Noul = { type: "noul"; noul: number };
export type Answer = Choice | Noul | ({ type: "score"; score: number } & Distribution) | { error: string };

/** The most that a probability moves when the service rounds it to two decimals. */
const ROUNDING = 0.005;
const EPSILON = 1e-9;

/** `mostLost` caps the mass that rounding may explain: without a cap, 200 zeros would pass. */
export function checkAnswer(question: Question, answer: Json | undefined, mostLost = 0.1): Answer {
  if (!isObject(answer)) return unusable("no answer came");
  if ((answer.type ?? question.type) !== question.type) return unusable("the answer is of another type");
  if (question.type === "noul") {
    return isProbability(answer.noul) ? { type: "noul", noul: answer.noul } : unusable("noul is not from 0 to 1");
  }
  const ranking = rank(answer, Object.keys(question.criteria), mostLost);
  if (typeof ranking === "string") return unusable(ranking);
  const confidence = answer.confidence ?? undefined;
  if (confidence !== undefined && !isProbability(confidence)) return unusable("the confidence is not from 0 to 1");
  const distribution = { probabilities: ordered(ranking), confidence };

  if (question.type === "choice") {
    const { choice } = answer;
    if (typeof choice !== "string" || !Object.hasOwn(question.criteria, choice)) {
      return unusable("the choice was not offered");
    }
    const isLikeliest = ranking.some(([name, probability]) => name === choice && probability === ranking[0]?.[1]);
    return isLikeliest ? { type: "choice", choice, ...distribution } : unusable("the choice is not the most likely");
  }
  const { score } = answer;
  return typeof score === "number" && agrees(score, ranking, question.criteria.length)
    ? { type: "score", score, ...distribution }
    : unusable("the score contradicts its probabilities");
}

/** The non-zero probabilities from the highest, or what is wrong with them. */
function rank({ probabilities }: JsonObject, offered: string[], mostLost: number): [string, number][] | string {
  if (!isObject(probabilities)) return "the probabilities are missing";
  const names = new Set(offered);
  const ranking: [string, number][] = [];
  let sum = 0;
  for (const [name, probability] of Object.entries(probabilities)) {
    if (!names.has(name)) return "a probability is for something that was not offered";
    if (!isProbability(probability)) return "a probability is not from 0 to 1";
    if (probability > 0) ranking.push([name, probability]);
    sum += probability;
  }
  const tolerance = Math.min(mostLost, Math.max(0.05, ROUNDING * offered.length));
  if (Math.abs(sum - 1) > tolerance + EPSILON) return `the probabilities sum to ${sum.toFixed(2)}`;
  return ranking.sort((a, b) => b[1] - a[1]);
}

function agrees(score: number, ranking: [string, number][], levels: number): boolean {
  const sum = ranking.reduce((total, [, probability]) => total + probability, 0);
  const mean = ranking.reduce((total, [level, probability]) => total + Number(level) * probability, 0) / sum;
  // Each level's rounding moves the mean by its distance from it.
  let tolerance = 0.03;
  for (let level = 0; level < levels; level++) tolerance += ROUNDING * Math.abs(level - mean);
  return score >= 0 && score <= levels - 1 && Math.abs(score - mean) <= tolerance;
}

function isProbability(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

function unusable(cause: string): Answer {
  return { error: `Unusable: ${cause}. Ask again, or decide without it.` };
}
