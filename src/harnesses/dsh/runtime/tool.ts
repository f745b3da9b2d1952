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
  onFailure?(error: unknown): void;
}

/** DSH shortens no result below this, by bytes or by tokens. */
const SHORT_RESULT = 4000;

export function toDefinition({ run, concurrent, onFailure, ...shown }: DshTool): ToolDefinition {
  // DSH copies the value before rendering it, which would reorder keys such as "0" and "1".
  const texts = new WeakMap<object, string>();
  const failures = new WeakMap<object, string>();
  const results = new WeakMap<object, string>();
  const textOf = (args: unknown, value: unknown): string => texts.get(Object(args)) ?? JSON.stringify(value);
  return {
    ...shown,
    isConcurrencySafe: () => concurrent,
    async execute(args, execution) {
      try {
        const call = execution as unknown as Execution;
        const text = await run(sentArguments(args, call), call);
        texts.set(Object(args), text);
        results.set(execution, text);
        // DSH refuses -0 in a value.
        return JSON.parse(text.includes("-0") ? JSON.stringify(JSON.parse(text)) : text);
      } catch (error) {
        failures.set(execution, errorText(error));
        onFailure?.(error);
        throw new Error(errorText(error));
      }
    },
    output: {
      schema: {},
      render: (args, value) => [{ type: "text", text: textOf(args, value) }],
      // Only the card gets this.
      presentationMeta(args, value): { text: string } | null {
        const text = textOf(args, value);
        return text.length > SHORT_RESULT ? { text } : null;
      },
    },
    finalizeContent(execution, { error }) {
      const failure = failures.get(execution);
      // Takes off the "Error: " that DSH puts before our own "Error (code): ".
      if (failure && error?.message === failure) return [{ type: "text", text: failure }];
      // After Stop, "tool call aborted" would hide what the call had done by then.
      const text = error?.info?.code === "ABORTED" && results.get(execution);
      return text ? [{ type: "text", text }] : undefined;
    },
  };
}
