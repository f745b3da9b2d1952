// Questions as they go out. An id or an option's name may hold a secret too, so it is masked, and then restored in
// the answer.

import type { Door } from "../../core/door.ts";
import { isObject, type Json, type JsonObject, ordered } from "../../lib/json.ts";
import type { Question, Questions } from "./questions.ts";

export interface MaskedQuestions {
  sent: Record<string, Question>;
  /** Answers, or anything else keyed as they are, by the caller's ids, with the caller's names for the options. */
  restore(answers: JsonObject): Map<string, Json>;
}

export function maskQuestions(questions: Questions, door: Door): MaskedQuestions {
  const ids = door.names([...questions.keys()]);
  const masked = [...questions].map(([id, question]) => {
    const options = door.names(question.type === "choice" ? Object.keys(question.criteria) : []);
    return { id, alias: ids.get(id) ?? "", options, question: maskQuestion(question, options, door) };
  });
  return {
    sent: ordered(masked.map(({ alias, question }) => [alias, question])),
    restore: (answers) =>
      new Map(
        masked.filter(({ alias }) => Object.hasOwn(answers, alias))
          .map(({ id, alias, options }) => [id, withNames(answers[alias] ?? null, options)]),
      ),
  };
}

function maskQuestion(question: Question, options: Map<string, string>, door: Door): Question {
  const instructions = question.instructions && door.json(question.instructions);
  if (question.type !== "choice") {
    return { ...question, instructions, criteria: question.criteria && door.json(question.criteria) } as Question;
  }
  // One by one: under an option called "password", a description is not a password.
  const criteria = ordered([...options].map(([name, alias]) => [alias, door.json(question.criteria[name] ?? null)]));
  return { ...question, instructions, criteria };
}

function withNames(answer: Json, options: Map<string, string>): Json {
  const names = new Map([...options].filter(([name, alias]) => name !== alias).map(([name, alias]) => [alias, name]));
  if (names.size === 0 || !isObject(answer)) return answer;
  const { choice, probabilities } = answer;
  return {
    ...answer,
    ...(typeof choice === "string" && { choice: names.get(choice) ?? choice }),
    ...(isObject(probabilities) &&
      { probabilities: ordered(Object.entries(probabilities).map(([key, value]) => [names.get(key) ?? key, value])) }),
  };
}
