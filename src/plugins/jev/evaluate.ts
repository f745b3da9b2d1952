// `jev_evaluate` and `jev_check_connection`: one request, each answer checked on its own.

import type { Call } from "../../core/host.ts";
import { invalidArguments } from "../../core/invoke.ts";
import { unstringExact } from "../../lib/arguments.ts";
import { PluginError } from "../../lib/errors.ts";
import { isDeeperThan, type Json, ordered } from "../../lib/json.ts";
import { type Answer, checkAnswer } from "./answers.ts";
import type { Questions } from "./questions.ts";
import { assertFits, type Receipt, withSession } from "./session.ts";
import type { Settings } from "./settings.ts";

const MAX_DEPTH = 60;

export interface Evaluation extends Receipt {
  answers: Record<string, Answer>;
}

export function evaluate(rawState: Json, questions: Questions, call: Call<Settings>): Promise<Evaluation> {
  const state = unstringExact(rawState) as Json;
  const content = [state, ...questions.values()] as Json[];
  if (isDeeperThan(content, MAX_DEPTH)) {
    throw invalidArguments([`state and questions may nest ${MAX_DEPTH} deep at most`]);
  }
  assertFits(JSON.stringify(content));

  return withSession(call, async (session) => {
    if (session.route.provider !== "custom") requireLevels(questions);
    const replies = await session.ask(state, questions);
    const answers = ordered([...questions].map(([id, question]) => [id, checkAnswer(question, replies.get(id))]));
    const { model, ...rest } = session.receipt();
    return { model, answers, ...rest };
  });
}

export async function checkConnection(call: Call<Settings>): Promise<Receipt & { ok: true; ms: number }> {
  const started = performance.now();
  const probe: Questions = new Map([["probe", { type: "noul", instructions: "Is this a greeting?" }]]);
  const { model, answers, usage } = await evaluate("Hello", probe, call);
  if (!answers.probe || "error" in answers.probe) {
    throw new PluginError(
      "bad_response",
      "The service replied, but with no usable answer. Check the base URL and model.",
    );
  }
  return { ok: true, model, ms: Math.round(performance.now() - started), usage };
}

/** Only self-hosted servers take a level that has no description. */
function requireLevels(questions: Questions): void {
  const faults = [...questions]
    .filter(([, question]) => question.type === "score" && question.criteria.includes(null))
    .map(([id]) => `questions.${id}.criteria must describe every level`);
  if (faults.length > 0) throw invalidArguments(faults);
}
