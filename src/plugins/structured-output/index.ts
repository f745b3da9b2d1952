// Structured Output holds the agent's final answer to the user's JSON Schema.

import { isAbsolute } from "node:path";
import process from "node:process";
import * as v from "valibot";
import { definePlugin } from "../../core/plugin.ts";
import { defineTool } from "../../core/tool.ts";
import { PluginError } from "../../lib/errors.ts";
import { notEnforced } from "./conversation-schema.ts";
import { clearOutput, OUTPUT_VARIABLE, readNamedFile, readSchemaFile, SCHEMA_VARIABLE } from "./files.ts";
import { refereeOf, TOOL_NAME } from "./referee.ts";
import { MAX_ANSWER_CHARACTERS } from "./schema/limits.ts";
import { fields } from "./settings.ts";
import { turns } from "./turns.ts";

/** Shown as an object, but passed on as it came: only the schema can tell what needs repair. */
function anyObject(description: string): v.GenericSchema<unknown> {
  return v.pipe(v.unknown(), v.metadata({ type: "object", additionalProperties: true, description }));
}

export default definePlugin({
  id: "structured-output",
  title: { en: "Structured output", zh: "结构化输出工具" },
  description: {
    en: "Holds the agent's final answer to your JSON Schema.",
    zh: "让智能体的最终回答符合你的 JSON Schema。",
  },
  icon:
    "M9 4H8a2 2 0 0 0-2 2v4l-2 2 2 2v4a2 2 0 0 0 2 2h1M15 4h1a2 2 0 0 1 2 2v4l2 2-2 2v4a2 2 0 0 1-2 2h-1M9.5 12l2 2 3-4",
  fields,
  environment: [SCHEMA_VARIABLE, OUTPUT_VARIABLE],
  tools: [defineTool(fields, {
    name: TOOL_NAME,
    title: "Structured output",
    description: "Give your final answer as JSON, checked against the user's JSON Schema. Only when the user has one.",
    input: v.strictObject({
      output: anyObject("The answer."),
      schema: v.optional(anyObject("The user's JSON Schema, unchanged. Omit it if it is set already.")),
    }),
    usesNetwork: false,
    run: ({ output, schema }, call) => refereeOf(call).submit(output, schema),
  })],
  turns,
  onStartup(host, workspace) {
    // A relative path waits for the first turn, which names the workspace.
    if (workspace || isAbsolute(host.env(OUTPUT_VARIABLE) ?? "")) clearOutput(host, workspace);
  },
  commands: [{
    name: "check",
    operands: ["<schema>", "<value>"],
    summary: "Validate a JSON file against a schema file.",
    run({ operands: [schemaFile = "", valueFile = ""] }) {
      const contract = readSchemaFile(schemaFile, process.cwd());
      const verdict = contract.checkText(readNamedFile(valueFile, process.cwd(), MAX_ANSWER_CHARACTERS));
      if (verdict.ok) return { text: `Valid. ${notEnforced(contract) ?? ""}`.trim() };
      throw new PluginError("invalid_output", `${valueFile} does not fit the schema:\n${verdict.faults.join("\n")}`);
    },
  }],
});
