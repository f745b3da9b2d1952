// Tools' JSON Schemas, worked out by the build so that no harness pays for it at each start.

import { toJsonSchema } from "@valibot/to-json-schema";
import type { Bundle } from "../adapters/bundle.ts";
import type { Plugin, Tool } from "../host/types.ts";
import type { JsonObject } from "../lib/json.ts";
import { lowerSchema } from "../lib/lower.ts";

export function inputSchemaOf(tool: Tool): JsonObject {
  const { $schema: _dialect, ...schema } = toJsonSchema(tool.input, { errorMode: "ignore", typeMode: "input" });
  return schema as JsonObject;
}

export function schemasOf({ tools }: Plugin): Bundle["schemas"] {
  return Object.fromEntries(tools.map((tool) => {
    const full = inputSchemaOf(tool);
    return [tool.name, { full, lowered: lowerSchema(full).schema }];
  }));
}
