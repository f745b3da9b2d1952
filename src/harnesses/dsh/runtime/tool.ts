// A DSH tool definition around a function that returns the result's text.

import { errorText } from "../../../lib/errors.ts";
import type { JsonObject } from "../../../lib/json.ts";
import { sentArguments } from "./sent-arguments.ts";
import type { Execution, ToolDefinition } from "./services.ts";

export interface DshTool {
  name: string;
  description: string;
  /** Within DSH's subset of JSON Schema. */
  parameters: JsonObject;
  concurrent: boolean;
  run(args: unknown, execution: Execution): string | Promise<string>;
}

export function toDefinition({ run, concurrent, ...shown }: DshTool): ToolDefinition {
  // DSH copies the value before rendering it, which would reorder keys such as "0" and "1".
  const texts = new WeakMap<object, string>();
  const failures = new WeakMap<object, string>();
  return {
    ...shown,
    isConcurrencySafe: () => concurrent,
    async execute(args, execution) {
      try {
        const call = execution as unknown as Execution;
        const text = await run(sentArguments(args, call), call);
        texts.set(Object(args), text);
        // DSH refuses -0 in a value.
        return JSON.parse(text.includes("-0") ? JSON.stringify(JSON.parse(text)) : text);
      } catch (error) {
        failures.set(execution, errorText(error));
        throw new Error(errorText(error));
      }
    },
    output: {
      schema: {},
      render: (args, value) => [{ type: "text", text: texts.get(Object(args)) ?? JSON.stringify(value) }],
    },
    // Takes off the "Error: " that DSH puts before our own "Error (code): ".
    finalizeContent(execution, { error }) {
      const text = failures.get(execution);
      return text && error?.message === text ? [{ type: "text", text }] : undefined;
    },
  };
}
