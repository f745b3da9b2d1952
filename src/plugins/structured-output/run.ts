// `run <schema> [--output <file>] -- <harness command>`

import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import type { Invocation, Output } from "../../core/command.ts";
import { type Headless, programName, type Reply } from "../../core/headless.ts";
import type { Host } from "../../core/host.ts";
import { failure, PluginError, UsageError } from "../../lib/errors.ts";
import { stringifyExact } from "../../lib/exact-json.ts";
import { removeTree, writeAtomically } from "../../lib/files.ts";
import { isObject, type Json } from "../../lib/json.ts";
import { print, remark } from "../../lib/print.ts";
import { systemLanguage } from "../../lib/system-language.ts";
import { notEnforced, savedFormOf } from "./conversation-schema.ts";
import { OUTPUT_VARIABLE, readNamedFile, SCHEMA_VARIABLE } from "./files.ts";
import { OutputFile } from "./output.ts";
import { Referee, TOOL_NAME } from "./referee.ts";
import { schemaOperand } from "./schema-files.ts";
import type { Contract } from "./schema/index.ts";
import { MAX_ANSWER_CHARACTERS } from "./schema/limits.ts";
import type { Settings } from "./settings.ts";

export async function run({ host, operands, options, headless }: Invocation<Settings>): Promise<Output> {
  const [schemaFile = "", program = "", ...args] = operands;
  const outputName = typeof options.output === "string" ? options.output : host.env(OUTPUT_VARIABLE);
  const output = outputName ? new OutputFile(outputName, schemaFile, process.cwd()) : undefined;
  output?.clear();
  const contract = schemaOperand(schemaFile);
  const harness = harnessOf(program, await headless());
  output?.assertWritable();
  const notice = notEnforced(contract);
  if (notice) remark(`${notice[systemLanguage()]}\n`);

  const answer = await answerOf(harness, program, args, contract, host);
  try {
    output?.write(answer);
  } finally {
    // The answer is paid for, so it is printed even if the file cannot take it.
    await print(`${stringifyExact(answer)}\n`);
  }
  return { text: "" };
}

function harnessOf(program: string, harnesses: Headless[]): Headless {
  const harness = harnesses.find(({ matches }) => matches(programName(program)));
  if (harness) return harness;
  const known = harnesses.map(({ usage }) => `\`${usage}\``).join(", ");
  const en = `${programName(program)} is not a known harness. After --, give one of: ${known}.`;
  throw new UsageError(en, {
    en,
    zh: `${programName(program)} 不是已知的智能体程序。请在 -- 之后给出以下之一：${known}。`,
  });
}

async function answerOf(
  harness: Headless,
  program: string,
  args: string[],
  contract: Contract,
  host: Host<Settings>,
): Promise<Json> {
  const { Foreground } = await import("../../lib/foreground.ts");
  const { maxAttempts } = host.settings();
  const referee = new Referee({ ...host, env: () => undefined }, { load: () => savedFormOf(contract), save() {} });
  referee.startTurn();
  const folder = mkdtempSync(join(tmpdir(), "tripod-run-"));
  const [schemaCopy, answerFile] = [join(folder, "schema.json"), join(folder, "answer.json")];
  // An installed copy of the plugin must neither judge by another schema nor write the user's file.
  const foreground = new Foreground(program, { [SCHEMA_VARIABLE]: undefined, [OUTPUT_VARIABLE]: undefined });
  let isJudgedInside = false;
  try {
    await harness.run({
      args,
      folder,
      launch: (args, options) => foreground.run(args, options),
      instruction: instructionFor(contract),
      review: (reply) => review(referee, reply),
      embed() {
        isJudgedInside = true;
        writeAtomically(schemaCopy, stringifyExact(contract.schema));
        return { settings: { maxAttempts }, env: { [SCHEMA_VARIABLE]: schemaCopy, [OUTPUT_VARIABLE]: answerFile } };
      },
    });
    if (isJudgedInside && existsSync(answerFile)) {
      // Checked again, since the agent can write to that folder.
      const verdict = contract.checkText(readNamedFile(answerFile, folder, MAX_ANSWER_CHARACTERS));
      if (verdict.ok) return verdict.value;
    }
    return acceptedBy(referee);
  } finally {
    foreground.release();
    removeTree(folder);
  }
}

function instructionFor({ schema }: Contract): string {
  return "When all the work is done, end with a message that is your final answer as JSON alone, with no prose and no " +
    `tool call for it. It must fit this JSON Schema: ${stringifyExact(schema)}`;
}

function review(referee: Referee, { calls, message }: Reply): string | undefined {
  // The model may use the tool of an installed copy.
  for (const { name, args, roundsNumbers } of calls) {
    try {
      if (name === TOOL_NAME) referee.submit(isObject(args) ? args.output : args, { roundsNumbers });
    } catch (error) {
      remark(`${(error as Error).message}\n`);
    }
  }
  const faults = referee.reviewStop(message);
  if (!faults) return undefined;
  remark(`The answer was sent back:\n${faults}\n`);
  return `${faults}\nThe user requires a structured answer. ${instructionFor(referee.schema.contract()!)}`;
}

function acceptedBy(referee: Referee): Json {
  const [outcome, accepted] = [referee.outcome(), referee.accepted()];
  if (outcome && "fail" in outcome) throw new PluginError("attempts_spent", outcome.fail, outcome.forUser);
  if (!accepted) {
    throw failure("no_answer", {
      en: "The harness ended without an answer that fits the schema. Its output above may say why.",
      zh: "智能体程序已结束，但没有给出符合 Schema 的回答。原因可能在上面的输出中。",
    });
  }
  remark(`${[`Accepted at attempt ${accepted.attempts}.`, ...accepted.repaired ?? []].join(" ")}\n`);
  return accepted.output;
}
