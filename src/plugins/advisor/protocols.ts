// How each of the three wire protocols words a request.

import type { ModelRequest } from "../../core/models.ts";
import type { JsonObject } from "../../lib/json.ts";
import { type Family, familyOf, type Provider, providerAt } from "./providers.ts";

export type ProtocolName = "openai" | "openai-responses" | "anthropic";

export interface Endpoint {
  protocol: ProtocolName;
  baseUrl: string;
  key?: string;
  /** For an Anthropic key that spans several. */
  workspace?: string;
}

interface Protocol {
  /** The endpoint's path under the base URL's, which may or may not end in `/v1` or the path itself. */
  path(base: string, provider: Provider, model: string): string;
  headers(endpoint: Endpoint): Record<string, string>;
  body(request: ModelRequest, provider: Provider, family: Family | undefined): object;
}

/** Anthropic's protocol requires a limit, and a server may refuse one that its model cannot reach. */
const UNKNOWN_MODEL_MAX_TOKENS = 16_384;

const PROTOCOLS: Record<ProtocolName, Protocol> = {
  "openai": {
    path(base, provider, model) {
      return provider.hasDeployments && (base || provider.root) === provider.root
        ? `${provider.root}/deployments/${encodeURIComponent(model)}/chat/completions`
        : openAiPath(base, provider, "/chat/completions");
    },
    headers: bearer,
    body(request, provider, family) {
      const { effort, off } = thinkingFor(request, provider, family);
      return {
        model: request.model,
        messages: [{ role: "system", content: request.system }, { role: "user", content: request.prompt }],
        stream: true,
        ...provider.chatFields,
        [provider.tokenLimit]: request.maxTokens,
        reasoning_effort: effort,
        ...off,
      };
    },
  },
  "openai-responses": {
    path: (base, provider) => openAiPath(base, provider, "/responses"),
    headers: bearer,
    body(request, provider, family) {
      const { off, effort = off && "none" } = thinkingFor(request, provider, family);
      return {
        model: request.model,
        instructions: request.system,
        input: request.prompt,
        max_output_tokens: request.maxTokens,
        stream: true,
        store: false,
        reasoning: effort && { effort },
      };
    },
  },
  "anthropic": {
    path: (base) => `${base.replace(/\/v1(\/messages)?$/, "")}/v1/messages`,
    headers: ({ key, workspace }) => ({
      "anthropic-version": "2023-06-01",
      ...(key && { "x-api-key": key }),
      ...(workspace && { "anthropic-workspace-id": workspace }),
    }),
    body: (request, provider, family) => ({
      model: request.model,
      system: request.system,
      messages: [{ role: "user", content: request.prompt }],
      max_tokens: request.maxTokens ?? family?.maxTokens ?? provider.family?.maxTokens ?? UNKNOWN_MODEL_MAX_TOKENS,
      stream: true,
      ...anthropicThinking(request, family),
    }),
  },
};

/** The base URL's query, such as Azure's `api-version`, stays on the request. */
export function wireRequest(
  endpoint: Endpoint,
  request: ModelRequest,
): { url: URL; headers: Record<string, string>; body: string } {
  const { key } = endpoint;
  const protocol = PROTOCOLS[endpoint.protocol];
  const url = new URL(endpoint.baseUrl);
  const provider = providerAt(url);
  url.pathname = protocol.path(url.pathname.replace(/\/+$/, ""), provider, request.model);
  const headers = key && provider.keyHeader
    ? { ...protocol.headers({ ...endpoint, key: undefined }), [provider.keyHeader]: key }
    : protocol.headers(endpoint);
  return {
    url,
    headers: { accept: "text/event-stream", ...headers },
    body: JSON.stringify(protocol.body(request, provider, familyOf(request.model, provider))),
  };
}

function openAiPath(base: string, { root }: Provider, endpoint: string): string {
  if (base.endsWith(endpoint)) return base;
  return `${root.startsWith(`${base}/`) ? root : base}${endpoint}`;
}

function bearer({ key }: Endpoint): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

/** An effort to ask for, or chat's fields that turn thinking off, or neither. */
function thinkingFor(
  { effort, thinkLeast }: ModelRequest,
  provider: Provider,
  family: Family | undefined,
): { effort?: string; off?: JsonObject } {
  const least = family?.least;
  const off = typeof least === "object" && (thinkLeast || effort === "none") && provider.thinkingOff?.(least);
  if (off) return { off };
  if (!thinkLeast || isBelowLow(effort)) return { effort };
  if (typeof least === "string") return { effort: least };
  // A model that does not think refuses the field. That the user set an effort shows that this one takes it.
  return { effort: family && !least ? undefined : effort && "low" };
}

function anthropicThinking({ effort, thinkLeast }: ModelRequest, { least, anthropicTakes }: Family = {}): object {
  // The protocol has no effort below low.
  if (thinkLeast || isBelowLow(effort)) {
    if (typeof least === "object") return { thinking: { type: "disabled" } };
    return least ? { output_config: { effort: least } } : {};
  }
  if (!effort || anthropicTakes === "neither") return {};
  return { output_config: { effort }, ...(!anthropicTakes && { thinking: { type: "adaptive" } }) };
}

function isBelowLow(effort: string | undefined): boolean {
  return effort === "none" || effort === "minimal";
}
