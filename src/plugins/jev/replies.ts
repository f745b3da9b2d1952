// Where providers differ: what a question must hold, and what a response says beside its answers.

import { isObject, type Json, type JsonObject } from "../../lib/json.ts";
import { type Answer, checkAnswer, unusable } from "./answers.ts";
import { isLaya, isTooLong, QUESTION_LIMIT } from "./laya.ts";
import type { Question, Questions } from "./questions.ts";
import type { Route } from "./route.ts";

export interface Replies {
  /** The checked answer to the question with this id. `mostLost` is `checkAnswer`'s. */
  answer(id: string, mostLost?: number): Answer;
  /** Set when the server read only a part of the state, or of a question. */
  truncated?: string;
  /** The ids of the questions of which it probably read only the start. */
  cut: string[];
  /** Why the server could not tell this question's options apart, if it says so. */
  confusion(id: string): string | undefined;
}

const INSTRUCTIONS = {
  choice: "Which option fits best?",
  score: "Which level fits best?",
  noul: "Does the description of true apply?",
};

/** OpenRouter and Laya refuse a question with no instructions, a noul with one side, or a level that is null. */
export function completed(questions: Questions): Questions {
  return new Map([...questions].map(([id, question]): [string, Question] => {
    const instructions = question.instructions || INSTRUCTIONS[question.type];
    if (question.type === "choice") return [id, { ...question, instructions }];
    if (question.type === "score") {
      return [id, { ...question, instructions, criteria: question.criteria.map((text, n) => text ?? `Level ${n}`) }];
    }
    const { true: yes, false: no } = question.criteria ?? {};
    const criteria = yes || no ? { true: yes || "Otherwise", false: no || "Otherwise" } : undefined;
    return [id, { type: "noul", instructions, criteria }];
  }));
}

/** `restore` turns what is keyed by the ids as sent into a map by the caller's. */
export function repliesIn(
  response: JsonObject,
  questions: Questions,
  restore: (byAlias: JsonObject) => Map<string, Json>,
  { provider }: Route,
): Replies {
  const answers = restore(response.answers as JsonObject);
  const usage = isObject(response.usage) ? response.usage : {};
  const collapsed = isObject(usage.options) ? restore(usage.options) : undefined;

  function confusion(id: string): string | undefined {
    const report = collapsed?.get(id);
    const { distinct, total } = isObject(report) ? report : {} as JsonObject;
    if (typeof distinct !== "number" || typeof total !== "number" || distinct >= total) return undefined;
    return `the server cut the options short, so that only ${distinct} of ${total} were distinct`;
  }

  const cut = isLaya(usage) ? [...completed(questions)].filter(([, one]) => isTooLong(one)).map(([id]) => id) : [];
  const losses = [
    usage.truncated && truncationIn(usage),
    cut.length > 0 && `The server reads ${QUESTION_LIMIT}, so it probably cut the longer ones short.`,
  ];
  return {
    confusion,
    cut,
    truncated: losses.filter(Boolean).join(" ") || undefined,
    answer(id, mostLost) {
      const cause = confusion(id);
      if (cause) return unusable(cause, "Offer fewer options, or ones that differ in their first words.");
      return checkAnswer(questions.get(id)!, answers.get(id), mostLost, provider === "openrouter");
    },
  };
}

function truncationIn({ state_tokens: all, state_tokens_dropped: dropped }: JsonObject): string {
  const part = typeof all === "number" && typeof dropped === "number" ? `${dropped} of ${all} tokens` : "a part";
  return `The server truncated the input: it dropped ${part} unread. Send less.`;
}
