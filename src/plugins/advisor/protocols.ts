// The three wire protocols: how each words a request, and what its stream's events mean.

import type { ModelEvent, ModelRequest, Usage } from "../../core/models.ts";
import { isObject, type Json } from "../../lib/json.ts";
import type { Settings } from "./settings.ts";

export interface Protocol {
  /** The endpoint's path under the base URL's, which may or may not end in `/v1` or the path itself. */
  path(base: string): string;
  headers(key: string | undefined): Record<string, string>;
  body(request: ModelRequest, host: string): object;
  /** Reasoning is left out: it is not the reply. */
  events(data: Json): (ModelEvent | false)[];
}

/** Anthropic requires a limit, so there is none to inherit. */
const ANTHROPIC_MAX_TOKENS = 16_384;

export const PROTOCOLS: Record<Settings["protocol"], Protocol> = {
  "openai": {
    path: (base) => openAiPath(base, "/chat/completions"),
    headers: bearer,
    body: (request, host) => ({
      model: request.model,
      messages: [{ role: "system", content: request.system }, { role: "user", content: request.prompt }],
      stream: true,
      stream_options: { include_usage: true },
      // OpenAI's reasoning models refuse the old name, and most other servers know only that one.
      [/(^|\.)(openai|azure)\.com$/.test(host) ? "max_completion_tokens" : "max_tokens"]: request.maxTokens,
      ...(request.thinkLeast && host === "api.deepseek.com"
        ? { thinking: { type: "disabled" } }
        : { reasoning_effort: openAiEffort(request) }),
    }),
    events(data) {
      const finish = at(data, "choices", "0", "finish_reason");
      return [
        text(at(data, "choices", "0", "delta", "content")),
        usage(at(data, "usage", "prompt_tokens"), at(data, "usage", "completion_tokens")),
        !!finish && { type: "end", cutShort: finish !== "stop" },
      ];
    },
  },
  "openai-responses": {
    path: (base) => openAiPath(base, "/responses"),
    headers: bearer,
    body(request) {
      const effort = openAiEffort(request);
      const { model, system: instructions, prompt: input, maxTokens: max_output_tokens } = request;
      return {
        model,
        instructions,
        input,
        max_output_tokens,
        stream: true,
        store: false,
        reasoning: effort && { effort },
      };
    },
    events(data) {
      const type = at(data, "type");
      return [
        type === "response.output_text.delta" && text(at(data, "delta")),
        usage(at(data, "response", "usage", "input_tokens"), at(data, "response", "usage", "output_tokens")),
        (type === "response.completed" || type === "response.incomplete") &&
        { type: "end", cutShort: type === "response.incomplete" },
      ];
    },
  },
  "anthropic": {
    path: (base) => `${base.replace(/\/v1(\/messages)?$/, "")}/v1/messages`,
    headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
    body: ({ model, system, prompt, maxTokens, effort, thinkLeast }) => ({
      model,
      system,
      messages: [{ role: "user", content: prompt }],
      max_tokens: maxTokens ?? ANTHROPIC_MAX_TOKENS,
      stream: true,
      ...(effort && !thinkLeast && { thinking: { type: "adaptive" }, output_config: { effort } }),
    }),
    events(data) {
      const stop = at(data, "delta", "stop_reason");
      const counts = at(data, "usage") ?? at(data, "message", "usage");
      return [
        at(data, "delta", "type") === "text_delta" && text(at(data, "delta", "text")),
        usage(at(counts, "input_tokens"), at(counts, "output_tokens")),
        !!stop && { type: "end", cutShort: stop !== "end_turn" && stop !== "stop_sequence" },
      ];
    },
  },
};

/** The service's own words, when a body or an event reports an error in any of the protocols' shapes. */
export function errorIn(data: Json | undefined): string | undefined {
  const error = at(data, "error") ?? at(data, "response", "error") ?? (at(data, "type") === "error" ? data : undefined);
  const message = at(error, "message") ?? error;
  return error ? typeof message === "string" ? message : "no reason given" : undefined;
}

function openAiPath(base: string, endpoint: string): string {
  return base.endsWith(endpoint) ? base : `${base || "/v1"}${endpoint}`;
}

function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

/** A model that does not think refuses the parameter, so brevity asks for it only of one that is known to. */
function openAiEffort({ effort, thinkLeast, model }: ModelRequest): string | undefined {
  if (!thinkLeast || effort === "none" || effort === "minimal") return effort;
  return effort || /^(o\d|gpt-[5-9](?!.*chat))/.test(model) ? "low" : undefined;
}

function at(value: Json | undefined, ...path: string[]): Json | undefined {
  return path.reduce(
    (node, key) => Array.isArray(node) ? node[Number(key)] : isObject(node) ? node[key] : undefined,
    value,
  ) ?? undefined;
}

function text(value: Json | undefined): ModelEvent | false {
  return typeof value === "string" && { type: "text", text: value };
}

function usage(input: Json | undefined, output: Json | undefined): ModelEvent | false {
  const counts: Usage = {
    ...(typeof input === "number" && { input_tokens: input }),
    ...(typeof output === "number" && { output_tokens: output }),
  };
  return Object.keys(counts).length > 0 && { type: "usage", usage: counts };
}
