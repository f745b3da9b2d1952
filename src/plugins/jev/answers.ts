// Checks one answer against its question. An answer that cannot be right becomes an error, never a default.

import { isObject, type Json, type JsonObject, ordered } from "../../lib/json.ts";
import { describe, type Question } from "./questions.ts";

interface Distribution {
  /** Highest first, without zeros. OpenRouter may leave them out. */
  probabilities?: Record<string, number>;
  confidence?: number;
}

export type Choice = { type: "choice"; choice: string } & Distribution;
export type Noul = { type: "noul"; noul: number };
/** `score` is the mean level, and `level` describes the likeliest. */
export type Score = { type: "score"; score: number; level?: string } & Distribution;
export type Answer = Choice | Noul | Score | { error: string };

/** The most that a probability moves when the service rounds it to two decimals. */
const ROUNDING = 0.005;
const EPSILON = 1e-9;

/** `mostLost` caps the mass that rounding may explain: without a cap, 200 zeros would pass. */
export function checkAnswer(question: Question, answer: Json | undefined, mostLost = 0.1, mayBeBare = false): Answer {
  if (!isObject(answer)) return unusable("no answer came");
  if ((answer.type ?? question.type) !== question.type) return unusable("the answer is of another type");
  if (question.type === "noul") {
    return isProbability(answer.noul) ? { type: "noul", noul: answer.noul } : unusable("noul is not from 0 to 1");
  }
  const isBare = mayBeBare && (answer.probabilities ?? null) === null;
  const ranking = isBare ? undefined : rank(answer, Object.keys(question.criteria), mostLost);
  if (typeof ranking === "string") return unusable(ranking);
  // Laya's own confidence is another measure, and it gives Jev's beside it.
  const confidence = answer.x_jev_confidence ?? answer.confidence ?? undefined;
  if (confidence !== undefined && !isProbability(confidence)) return unusable("the confidence is not from 0 to 1");
  const distribution = { probabilities: ranking && ordered(ranking), confidence };

  if (question.type === "choice") {
    const { choice } = answer;
    if (typeof choice !== "string" || !Object.hasOwn(question.criteria, choice)) {
      return unusable("the choice was not offered");
    }
    const isLikeliest = !ranking ||
      ranking.some(([name, probability]) => name === choice && probability === ranking[0]?.[1]);
    return isLikeliest ? { type: "choice", choice, ...distribution } : unusable("the choice is not the most likely");
  }
  const { score } = answer;
  const levels = question.criteria;
  if (
    typeof score !== "number" || score < 0 || score > levels.length - 1 ||
    (ranking && !agrees(score, ranking, levels.length))
  ) {
    return unusable("the score contradicts its probabilities");
  }
  const likeliest = ranking?.filter(([, share]) => share === ranking[0]?.[1]).map(([level]) => Number(level))
    .sort((a, b) => Math.abs(a - score) - Math.abs(b - score))[0] ?? Math.round(score);
  return { type: "score", score, ...distribution, level: describe(levels[likeliest]) || undefined };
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
  return Math.abs(score - mean) <= tolerance;
}

function isProbability(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

export function unusable(cause: string, step = "Ask again, or decide without it."): Answer {
  return { error: `Unusable: ${cause}. ${step}` };
}
