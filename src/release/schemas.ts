// Tools' JSON Schemas, worked out by the build so that no harness pays for it at each start.

import { type OverrideActionContext, toJsonSchema } from "@valibot/to-json-schema";
import type { Bundle } from "../core/bundle.ts";
import type { Plugin } from "../core/plugin.ts";
import type { Tool } from "../core/tool.ts";
import type { JsonObject } from "../lib/json.ts";

/** llama.cpp writes a grammar rule for each repetition that a limit allows, and gives up in the thousands. */
const MAX_SHOWN_LIMIT = 256;
const LIMITS = ["minLength", "maxLength", "minItems", "maxItems"];

/** What the model is shown. The call is checked against `tool.input`, so what is left out here still holds. */
function inputSchemaOf(tool: Tool): JsonObject {
  const { $schema: _dialect, ...schema } = toJsonSchema(tool.input, {
    errorMode: "ignore",
    typeMode: "input",
    overrideAction: withoutGrammarBreakers,
  });
  return schema as JsonObject;
}

/** One pattern that llama.cpp cannot compile makes it refuse every request of the harness. */
function withoutGrammarBreakers({ jsonSchema }: OverrideActionContext): OverrideActionContext["jsonSchema"] {
  return Object.fromEntries(
    Object.entries(jsonSchema).filter(([keyword, value]) =>
      keyword !== "pattern" && !(LIMITS.includes(keyword) && Number(value) > MAX_SHOWN_LIMIT)
    ),
  );
}

export function schemasOf({ tools }: Plugin): Bundle["schemas"] {
  return Object.fromEntries(tools.map((tool) => [tool.name, inputSchemaOf(tool)]));
}
