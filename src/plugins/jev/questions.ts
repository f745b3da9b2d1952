// The questions that Jev takes, and the other spellings in which models write them.

import * as v from "valibot";
import { parseArguments, unstring } from "../../lib/arguments.ts";
import { isObject, type Json, type JsonObject, ordered } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";

export const MAX_QUESTIONS = 64;
/** For `jev_rank`, which asks one question of each. */
export const MAX_ITEMS = 5000;
export const MAX_OPTIONS = 255;

export type Question =
  & { instructions?: Json }
  & (
    | { type: "choice"; criteria: JsonObject }
    | { type: "score"; criteria: Json[] }
    | { type: "noul"; criteria?: JsonObject }
  );

/** A Map, because ids are the model's own and may be `__proto__`. */
export type Questions = Map<string, Question>;

const Written = v.strictObject({
  type: v.picklist(["choice", "score", "noul", "boolean"], 'must be "choice", "score" or "noul"'),
  instructions: v.optional(v.unknown()),
  criteria: v.optional(v.unknown()),
  options: v.optional(v.unknown()),
  id: v.optional(v.unknown()),
});

export const QuestionsSchema: v.GenericSchema<unknown, Questions> = v.pipe(
  v.unknown(),
  v.metadata({
    type: "object",
    description: 'id → {type, instructions, criteria}. "choice": criteria {option: description}, add a "none". ' +
      '"score": criteria [2-10 levels, lowest first]. "noul" (P of yes): no criteria needed.',
  }),
  v.rawTransform(({ dataset, addIssue }) => readQuestions(dataset.value, (message) => addIssue({ message }))),
);

/** Instructions or a level as one short text. */
export function describe(value: Json | undefined, length?: number): string {
  return clip(typeof value === "string" ? value : value ? JSON.stringify(value) : "", length);
}

type Report = (fault: string) => void;

export function readQuestions(raw: unknown, report: Report): Questions {
  const questions: Questions = new Map();
  const entries = entriesOf(unstring(raw));
  if (entries.length === 0 || entries.length > MAX_QUESTIONS) {
    report(`questions must be an object of 1 to ${MAX_QUESTIONS} questions, by id`);
    return questions;
  }
  const seen = new Set<string>();
  entries.forEach(([id, written], index) => {
    const at = `questions.${clip(id ?? String(index), 60)}`;
    if (!id) report(`${at} needs an id`);
    else if (seen.has(id)) report(`${at} is given twice`);
    const question = readQuestion(written, at, report);
    if (id) seen.add(id);
    if (id && question) questions.set(id, question);
  });
  return questions;
}

function entriesOf(value: unknown): [string | undefined, unknown][] {
  if (isObject(value)) return Object.entries(value);
  if (!Array.isArray(value)) return [];
  return value.map(unstring).map((item) => [isObject(item) ? nameOf(item.id) : undefined, item]);
}

function nameOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

function readQuestion(raw: unknown, at: string, report: Report): Question | undefined {
  const parsed = parseArguments(Written, raw, at);
  if (!parsed.ok) return void parsed.faults.forEach(report);
  const { type, options } = parsed.value;
  const instructions = parsed.value.instructions as Json | undefined;
  const criteria = unstring(parsed.value.criteria ?? options) as Json | undefined;
  if (instructions !== undefined && !isDescription(instructions)) report(`${at}.instructions must be text`);

  if (type === "choice") {
    const offered = readOptions(criteria);
    if (offered) return { type, instructions, criteria: offered };
    report(`${at}.criteria must name 2 to ${MAX_OPTIONS} different options, each with a description or null`);
  } else if (type === "score") {
    const fits = Array.isArray(criteria) && criteria.length >= 2 && criteria.length <= 10;
    if (fits && criteria.every(isDescription)) return { type, instructions, criteria };
    report(`${at}.criteria must be a list that describes 2 to 10 levels, lowest first`);
  } else if (criteria === undefined) {
    if (instructions) return { type: "noul", instructions };
    report(`${at}.instructions is required`);
  } else {
    const fits = isObject(criteria) && Object.keys(criteria).every((key) => key === "true" || key === "false");
    if (!fits || !Object.values(criteria).every(isDescription)) {
      report(`${at}.criteria may only describe "true" and "false"`);
    } else if (instructions || Object.values(criteria).some(Boolean)) return { type: "noul", instructions, criteria };
    else report(`${at}.instructions is required`);
  }
}

function readOptions(criteria: Json | undefined): JsonObject | undefined {
  const entries = Array.isArray(criteria)
    ? criteria.map((item): [string, Json] =>
      isObject(item) ? [nameOf(item.name) ?? "", item.description ?? null] : [nameOf(item) ?? "", null]
    )
    : Object.entries(isObject(criteria) ? criteria : {});
  const names = new Set(entries.map(([name]) => name));
  const valid = names.size === entries.length && names.size >= 2 && names.size <= MAX_OPTIONS && !names.has("");
  return valid && entries.every(([, description]) => isDescription(description)) ? ordered(entries) : undefined;
}

/** Text, an object, a list or null. */
function isDescription(value: Json): boolean {
  return typeof value === "string" || typeof value === "object";
}
