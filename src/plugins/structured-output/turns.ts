// How each turn is held to the schema, and all that the model is told of it.

import * as v from "valibot";
import type { Call } from "../../core/host.ts";
import type { AnswerTool, TurnHooks } from "../../core/turns.ts";
import { SCHEMA_VARIABLE } from "./files.ts";
import { refereeOf, TOOL_NAME } from "./referee.ts";
import type { Settings } from "./settings.ts";

export const turns: TurnHooks<Settings> = {
  appliesToPreset: (host, preset) => !!host.env(SCHEMA_VARIABLE) || host.settings().presets.includes(preset ?? ""),
  command: {
    name: "json-schema",
    description: { en: "Hold final answers to a JSON Schema", zh: "让最终回答符合 JSON Schema" },
    hint: "<json> | <file> | show | clear",
    prompt:
      `From now on, finish every turn by calling ${TOOL_NAME} with your final answer as \`output\` and the JSON ` +
      "Schema below, unchanged, as `schema`. If it names a file, read that. Correct any errors that come back, then " +
      'reply with the accepted JSON alone. If it says "clear", stop doing this; if it says "show", show the schema in force.',
    run: (text, call) => refereeOf(call).schema.command(text, call.workspace),
  },
  start(_prompt, call) {
    refereeOf(call).startTurn();
    return { instruction: briefFor(call) };
  },
  end(message, call) {
    const referee = refereeOf(call);
    const reminder = referee.reviewStop(message);
    // With the schema again, since compaction may have dropped it during the turn.
    return reminder ? { retry: [reminder, briefFor(call) ?? []].flat().join("\n") } : referee.outcome();
  },
  answer: { replaces: TOOL_NAME, tool: answerTool, outcome: (call) => refereeOf(call).outcome() },
};

/** Undefined where the answer tool shows the schema, or there is none. */
function briefFor(call: Call<Settings>): string | undefined {
  const schema = call.conversation.turns?.offersAnswerTool ? undefined : refereeOf(call).schema.contract()?.schema;
  return schema && `Finish this turn by calling the ${TOOL_NAME} tool with your final answer as \`output\`, or by ` +
      `replying with that JSON alone. It must fit this JSON Schema: ${JSON.stringify(schema)}`;
}

/** The description carries everything, since it outlives compaction and some presets drop prompt sections. */
function answerTool(call: Call<Settings>): AnswerTool<Settings> | undefined {
  const referee = refereeOf(call);
  const parameters = referee.schema.contract()?.schema;
  const description = "Required: finish every turn by calling this once, with your final answer as the arguments, " +
    "after all other work. A reply in prose is rejected.";
  return parameters && {
    name: TOOL_NAME,
    title: "Structured output",
    description,
    descriptionWithSchema: `${description} The arguments must fit this JSON Schema: ${JSON.stringify(parameters)}`,
    parameters,
    input: v.unknown(),
    usesNetwork: false,
    run: (answer) => referee.submit(answer),
  };
}
