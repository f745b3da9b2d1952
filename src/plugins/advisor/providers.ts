// Every difference between services and between model families. In each table the first row that matches counts.

import type { JsonObject } from "../../lib/json.ts";

export interface Provider {
  /** The API's path, for a base URL that has none. */
  root: string;
  /** Chat's name for the output limit. */
  tokenLimit: "max_tokens" | "max_completion_tokens";
  /** Added to every chat request. */
  chatFields: JsonObject;
  /** Takes the key in place of the protocol's own header. */
  keyHeader?: string;
  /** Whether chat's path names the model, as on Azure's dated API. */
  hasDeployments?: boolean;
  /** Chat's fields that stop a model thinking, given its maker's. Absent where we know of none. */
  thinkingOff?(makers: JsonObject): JsonObject;
  /** What holds for a model whose name says nothing. */
  family?: Family;
}

export interface Family {
  /** Its lowest effort, or its maker's chat fields that turn thinking off. Absent when it takes neither. */
  least?: string | JsonObject;
  /** What it takes over Anthropic's protocol, if not both an effort and adaptive thinking. */
  anthropicTakes?: "effort" | "neither";
  /** For Anthropic's protocol, which requires a limit and counts thinking in it. */
  maxTokens?: number;
}

const WITH_USAGE = { stream_options: { include_usage: true } };
const DISABLED = { thinking: { type: "disabled" } };
const NO_EFFORT = { reasoning_effort: "none" };
const LARGE_LIMIT = 64_000;

const ANY: Provider = { root: "/v1", tokenLimit: "max_tokens", chatFields: WITH_USAGE };
const OPENAI = { tokenLimit: "max_completion_tokens", chatFields: { ...WITH_USAGE, store: false } } as const;
const AZURE_DATED = { root: "/openai", tokenLimit: OPENAI.tokenLimit, keyHeader: "api-key", hasDeployments: true };

const at = (...domains: string[]) => ({ hostname }: URL): boolean =>
  domains.some((domain) => `.${hostname}`.endsWith(`.${domain}`));

const PROVIDERS: [matches: (url: URL) => boolean, Partial<Provider>][] = [
  [({ pathname, search }) => /[?&]api-version=\d/.test(search) && !/\/v1(\/|$)/.test(pathname), AZURE_DATED],
  [at("azure.com", "azure.us", "azure.cn"), { ...OPENAI, root: "/openai/v1" }],
  [at("openai.com"), OPENAI],
  [at("anthropic.com"), { family: { least: "low", maxTokens: LARGE_LIMIT } }],
  [at("deepseek.com"), { thinkingOff: () => DISABLED, family: { least: DISABLED, maxTokens: LARGE_LIMIT } }],
  [at("openrouter.ai"), { root: "/api/v1", tokenLimit: OPENAI.tokenLimit, thinkingOff: () => NO_EFFORT }],
  [at("generativelanguage.googleapis.com"), { root: "/v1beta/openai" }],
  [at("bigmodel.cn", "z.ai"), { root: "/api/paas/v4", thinkingOff: () => DISABLED }],
  [at("moonshot.ai", "moonshot.cn"), { thinkingOff: () => DISABLED }],
  [at("aliyuncs.com"), { root: "/compatible-mode/v1", thinkingOff: () => ({ enable_thinking: false }) }],
  [at("groq.com"), { root: "/openai/v1", thinkingOff: () => NO_EFFORT }],
  // It refuses fields that it does not know, and reports usage unasked.
  [at("mistral.ai"), { chatFields: {}, thinkingOff: () => NO_EFFORT }],
  [(url) => url.port === "11434" || at("ollama.com")(url), { thinkingOff: () => NO_EFFORT }],
  // vLLM and llama.cpp read the template's switch, and a local gateway passes the maker's on.
  [({ protocol }) => protocol === "http:", {
    thinkingOff: (makers) => ({ ...makers, chat_template_kwargs: { enable_thinking: false } }),
  }],
];

const FAMILIES: [name: RegExp, Family][] = [
  [/^(o\d|gpt-).*-(pro|chat)\b/, {}],
  [/^(o\d|gpt-([5-9]|oss))/, { least: "low" }],
  [/^claude-3/, { anthropicTakes: "neither" }],
  [/^claude-opus-4(-[01]\b|\.1|-\d{8}|$)/, { anthropicTakes: "neither", maxTokens: 32_000 }],
  [/^claude-opus-4[-.]5/, { anthropicTakes: "effort", maxTokens: LARGE_LIMIT }],
  [/^claude-\w+-4([-.][05]\b|-\d{8}|$)/, { anthropicTakes: "neither", maxTokens: LARGE_LIMIT }],
  // Claude 4 thinks only when asked to.
  [/^claude-\w+-4/, { maxTokens: LARGE_LIMIT }],
  [/^claude-/, { least: "low", maxTokens: LARGE_LIMIT }],
  [/^gemini-(2\.5|[3-9])/, { least: "low" }],
  [/^grok-(4\.[5-9]|[5-9])/, { least: "low" }],
  [/^(glm-(5\.[3-9]|[6-9])|kimi-k[3-9])/, { least: "low" }],
  // These think always, or never.
  [/^(deepseek-r1|kimi-k2\.7-code|(kimi|qwen).*-(thinking|instruct|coder))/, {}],
  [/^(deepseek-|glm-(4\.[5-9]|5)|kimi-k2\.[5-9])/, { least: DISABLED }],
  [/^qwen-?([3-9]|plus|flash|turbo)/, { least: { enable_thinking: false } }],
  [/^mistral-(medium|small)/, { least: NO_EFFORT }],
];

export function providerAt(url: URL): Provider {
  return { ...ANY, ...PROVIDERS.find(([matches]) => matches(url))?.[1] };
}

/** Undefined for a model that we know nothing of. A gateway's prefix, as in `openai/gpt-5`, is ignored. */
export function familyOf(model: string, provider: Provider): Family | undefined {
  const name = model.toLowerCase().replace(/^.*(\/|anthropic\.)/, "");
  return FAMILIES.find(([pattern]) => pattern.test(name))?.[1] ?? provider.family;
}
