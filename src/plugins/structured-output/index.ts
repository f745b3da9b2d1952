// Structured Output holds the agent's final answer to the user's JSON Schema.

import { isAbsolute } from "node:path";
import * as v from "valibot";
import { definePlugin } from "../../core/plugin.ts";
import { defineTool } from "../../core/tool.ts";
import { check } from "./check.ts";
import { OUTPUT_VARIABLE, SCHEMA_VARIABLE } from "./files.ts";
import { isOutputClaimed, outputOf } from "./output.ts";
import { refereeOf, TOOL_NAME } from "./referee.ts";
import { readSchemaFile } from "./schema-files.ts";
import { WRAPPER } from "./schema/index.ts";
import { fields } from "./settings.ts";
import { demandOf, logNotEnforced, turns } from "./turns.ts";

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
    describe(host, workspace) {
      const file = host.env(SCHEMA_VARIABLE);
      if (!file) return undefined;
      const lead = "Required: finish by calling this with your final answer";
      try {
        return `${lead} ${demandOf(readSchemaFile(file, workspace))}`;
      } catch {
        // The workspace is not known yet, or a call will say what is wrong.
        return `${lead} as \`output\`. It must fit the JSON Schema in the file ${file}.`;
      }
    },
    keepsDigits: ["output", "schema"],
    input: v.strictObject({
      output: anyObject(`The answer. Give one that is not an object as {"${WRAPPER}": <answer>}.`),
      schema: v.optional(anyObject("The user's JSON Schema, unchanged. Omit it if it is set already.")),
    }),
    usesNetwork: false,
    run({ output, schema }, call) {
      const referee = refereeOf(call);
      if (!referee.isSupervised) logNotEnforced(call);
      return referee.submit(output, { offered: schema, roundsNumbers: call.roundsNumbers });
    },
    onRefused: ({ message }, call) => void refereeOf(call).reject(message),
  })],
  turns,
  describeSetup: async (host) => (await import("./setup-report.ts")).describeSetup(host),
  onStartup(host, workspace) {
    // A relative path waits for the first turn, which names the workspace.
    const isKnown = workspace || isAbsolute(host.env(OUTPUT_VARIABLE) ?? "");
    const output = isKnown ? outputOf(host, workspace) : undefined;
    if (output && !isOutputClaimed(host)) output.clear();
  },
  commands: [{
    name: "run",
    operands: ["<schema>", "-- <harness command…>"],
    options: { output: "file" },
    summary: "Run one task in a harness, and print an answer that fits the schema.",
    details: "Nothing need be installed in the harness. stdout is the answer's JSON, and all else goes to stderr.\n" +
      "--output also writes it to a file, which a failed run removes.\n" +
      "Exit code: 0 for a valid answer, 1 for none, 2 for an unusable schema or wrong usage.",
    run: async (invocation) => (await import("./run.ts")).run(invocation),
  }, {
    name: "check",
    operands: ["<schema>", "[value|-]"],
    summary: "Check a schema, and a JSON file or stdin against it.",
    details: "Nothing is repaired.\nExit code: 0 if valid, 1 if not, 2 for an unusable schema or wrong usage.",
    run: check,
  }],
});
