// How each turn is held to the schema, and all that the model is told of it.

import * as v from "valibot";
import type { Call } from "../../core/host.ts";
import type { AnswerTool, TurnHooks } from "../../core/turns.ts";
import { stringifyExact } from "../../lib/exact-json.ts";
import { systemLanguage } from "../../lib/system-language.ts";
import { notEnforced, onlyShows } from "./conversation-schema.ts";
import { SCHEMA_VARIABLE } from "./files.ts";
import { startNotice, unheardNotice } from "./notices.ts";
import { refereeOf, TOOL_NAME } from "./referee.ts";
import { type Contract, WRAPPER } from "./schema/index.ts";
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
    run(text, call) {
      const reply = refereeOf(call).command(text, call.workspace);
      logNotEnforced(call);
      return reply;
    },
    onlyReads: onlyShows,
    effect: (call) => refereeOf(call).schema.effect(),
  },
  start(_prompt, call) {
    const referee = refereeOf(call);
    referee.startTurn();
    // Of any other schema, the command's reply has said this already.
    const scripted = call.env(SCHEMA_VARIABLE) ? referee.schema.contract() : undefined;
    return { instruction: briefFor(call), notice: scripted && notEnforced(scripted) };
  },
  end(message, call) {
    const referee = refereeOf(call);
    const faults = referee.reviewStop(message);
    if (!faults) return referee.outcome();
    const reminder =
      `The user requires a structured answer. Call ${TOOL_NAME} now, with an answer that fits the schema.`;
    // With the schema again, since compaction may have dropped it during the turn.
    return { retry: [faults, reminder, briefFor(call) ?? []].flat().join("\n") };
  },
  objectsTo: (message, call) => refereeOf(call).objectsTo(message),
  startNotice,
  unheardNotice,
  answer: { replaces: TOOL_NAME, tool: answerTool, outcome: (call) => refereeOf(call).outcome() },
};

/** For a script, which sees neither a command's reply nor a tool's result. */
export function logNotEnforced(call: Call<Settings>): void {
  const contract = refereeOf(call).schema.contract();
  const notice = contract && notEnforced(contract);
  if (notice) call.log?.(notice[systemLanguage()]);
}

/** Undefined where the answer tool shows the schema, or there is none. */
function briefFor(call: Call<Settings>): string | undefined {
  const contract = call.conversation.turns?.offersAnswerTool ? undefined : refereeOf(call).schema.contract();
  return contract &&
    `Finish this turn by replying with your final answer as JSON alone, or by calling the ${TOOL_NAME} ` +
      `tool with it ${demandOf(contract)}`;
}

/** How to pass the answer to the plugin's own tool, and what it must be. */
export function demandOf({ isWrapped, schema }: Contract): string {
  return `as \`output${isWrapped ? `.${WRAPPER}` : ""}\`. It must fit this JSON Schema: ${stringifyExact(schema)}`;
}

/** The description carries everything, since it outlives compaction and some presets drop prompt sections. */
function answerTool(call: Call<Settings>): AnswerTool<Settings> | undefined {
  const referee = refereeOf(call);
  const contract = referee.schema.contract();
  const place = contract?.isWrapped ? `the argument \`${WRAPPER}\`` : "the arguments";
  const description = `Required: finish every turn by calling this once, with your final answer as ${place}, ` +
    "after all other work. A reply in prose is rejected.";
  return contract && {
    name: TOOL_NAME,
    title: "Structured output",
    description,
    descriptionWithSchema: `${description} The answer must fit this JSON Schema: ${stringifyExact(contract.schema)}`,
    parameters: contract.schema,
    wrapper: contract.isWrapped ? WRAPPER : undefined,
    input: v.unknown(),
    usesNetwork: false,
    run: (answer) => referee.submit(answer),
  };
}
