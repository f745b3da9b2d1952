// A saved set of questions, and the bounds that their answers must keep.

import * as v from "valibot";
import type { OptionValues } from "../../../core/command.ts";
import { causeOf } from "../../../core/evidence/gathering.ts";
import { parseDocument } from "../../../lib/document.ts";
import { InputError, UsageError } from "../../../lib/errors.ts";
import { roundNumbers } from "../../../lib/exact-json.ts";
import { readText } from "../../../lib/files.ts";
import type { Answer } from "../answers.ts";
import type { Answers } from "../evaluate.ts";
import { type Questions, QuestionsSchema } from "../questions.ts";
import { MAX_REQUEST_BYTES } from "../session.ts";

const MAX_DEPTH = 50;

export interface Bound {
  /** As it was typed, such as `--min clear=0.8`. */
  text: string;
  isBroken(answers: Answers): boolean;
}

export function readRubric(path: string): Questions {
  try {
    const parsed = parseDocument(readText(path, MAX_REQUEST_BYTES), path, MAX_DEPTH);
    if ("error" in parsed) throw new Error(`it is ${parsed.error}`);
    return v.parse(QuestionsSchema, roundNumbers(parsed.value));
  } catch (error) {
    throw unusableRubric(path, v.isValiError(error) ? error.issues.map(({ message }) => message) : [causeOf(error)]);
  }
}

export function unusableRubric(path: string, faults: string[]): InputError {
  const [cause, shape] = [faults.join("; "), "{<id>: {type, instructions, criteria}}"];
  const en = `The rubric ${path} cannot be used: ${cause}. Write it as ${shape}, in JSON or YAML.`;
  return new InputError("invalid_rubric", en, {
    en,
    zh: `无法使用评分标准 ${path}：${cause}。请用 JSON 或 YAML 写成 ${shape}。`,
  });
}

export function readBounds(options: OptionValues, questions: Questions): Bound[] {
  return (["min", "max"] as const).flatMap((side) =>
    (options[side] as string[] | undefined ?? []).map((typed) => readBound(side, typed, questions))
  );
}

function readBound(side: "min" | "max", typed: string, questions: Questions): Bound {
  const text = `--${side} ${typed}`;
  function refuse(en: string, zh: string): never {
    throw new UsageError(`${text}: ${en}`, { en: `${text}: ${en}`, zh: `${text}：${zh}` });
  }
  const [, name = "", number] = /^(.+)=(\d+\.?\d*|\.\d+)$/s.exec(typed) ??
    refuse("write <id>=<number>.", "请写成 <id>=<数字>。");
  const measures = measuresOf(questions);
  const known = [...measures.keys()].slice(0, 20).join(", ");
  const { id, option, top } = measures.get(name) ?? refuse(`name one of ${known}.`, `请使用以下之一：${known}。`);
  const limit = Number(number);
  if (limit > top) refuse(`${name} is from 0 to ${top}.`, `${name} 的范围是 0 到 ${top}。`);
  return {
    text,
    isBroken(answers) {
      const value = valueOf(answers[id]!, option);
      return value === undefined || (side === "min" ? value < limit : value > limit);
    },
  };
}

/** What a bound may name: a noul, a score, or a choice's option as `<id>.<option>`. */
function measuresOf(questions: Questions): Map<string, { id: string; option?: string; top: number }> {
  const measures: ReturnType<typeof measuresOf> = new Map();
  for (const [id, { type, criteria }] of questions) {
    if (type !== "choice") measures.set(id, { id, top: type === "score" ? criteria.length - 1 : 1 });
    else for (const option of Object.keys(criteria)) measures.set(`${id}.${option}`, { id, option, top: 1 });
  }
  return measures;
}

function valueOf(answer: Answer, option = ""): number | undefined {
  if ("error" in answer) return undefined;
  if (answer.type !== "choice") return answer.type === "noul" ? answer.noul : answer.score;
  const { probabilities } = answer;
  return probabilities && (Object.hasOwn(probabilities, option) ? probabilities[option] : 0);
}
