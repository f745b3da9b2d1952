// `check <schema> [<value> | -]`

import process from "node:process";
import type { Invocation, Output } from "../../core/command.ts";
import { failure } from "../../lib/errors.ts";
import { notEnforced } from "./conversation-schema.ts";
import { MAX_BYTES_PER_CHARACTER, readNamedFile } from "./files.ts";
import { schemaOperand } from "./schema-files.ts";
import { MAX_ANSWER_CHARACTERS } from "./schema/limits.ts";

export async function check({ operands: [schemaFile = "", valueFile] }: Invocation): Promise<Output> {
  const contract = schemaOperand(schemaFile);
  const notice = notEnforced(contract);
  if (valueFile === undefined) return { text: `The schema is usable. ${notice?.en ?? ""}`.trim() };
  const text = valueFile === "-"
    ? await (await import("../../lib/stdin.ts")).readStdin(MAX_ANSWER_CHARACTERS * MAX_BYTES_PER_CHARACTER)
    : readNamedFile(valueFile, process.cwd(), MAX_ANSWER_CHARACTERS);
  const verdict = contract.checkText(text);
  if (verdict.ok) return { text: `Valid. ${notice?.en ?? ""}`.trim() };
  const [name, faults] = [valueFile === "-" ? "stdin" : valueFile, verdict.faults.join("\n")];
  throw failure("invalid_output", {
    en: `${name} does not fit the schema:\n${faults}\n${notice?.en ?? ""}`.trim(),
    zh: `${name} 不符合 Schema：\n${faults}\n${notice?.zh ?? ""}`.trim(),
  });
}
