// The model services that the user has set up in DSH, with their own keys.

import { endingFor, type ModelEvent, type ModelRequest, type ModelServices } from "../../../core/models.ts";
import { PluginError } from "../../../lib/errors.ts";
import { endpointOf } from "../../../lib/urls.ts";
import { dshSetting } from "./context.ts";
import type { Context, Llm } from "./services.ts";
import { messageFrom } from "./versions.ts";

/** DSH's codes for a request that it gave up before sending. */
const UNSENT = [
  "MISSING_CREDENTIAL",
  "INVALID_CREDENTIAL",
  "NO_ADAPTER",
  "UNKNOWN_MODEL",
  "UNSUPPORTED_REASONING_EFFORT",
];

/** DSH's codes for a failure, as ours. */
const CODES: Record<string, string> = {
  MISSING_CREDENTIAL: "no_key",
  INVALID_CREDENTIAL: "invalid_key",
  AUTH: "wrong_key",
  QUOTA: "no_credit",
  RATE_LIMIT: "rate_limited",
  UNKNOWN_MODEL: "unknown_model",
  INVALID_REQUEST: "rejected",
  SERVER: "service_error",
  TIMEOUT: "timeout",
  TRANSPORT: "network_error",
};

function failureFor(reason: string): PluginError {
  const step = reason === "TIMEOUT"
    ? "It gives up on a service that is silent for five minutes. To wait longer, the user can set baseUrl in place of provider"
    : "The user can check the service, the model and the key";
  const message = `DSH reports ${reason}. ${step}`;
  const forUser = {
    en: `DSH reports ${reason}. Check the service and the model.`,
    zh: `DSH 报告 ${reason}，请检查服务和模型。`,
  };
  return CODES[reason] ? new PluginError(CODES[reason], message) : new PluginError("provider_error", message, forUser);
}

export function createModels(ctx: Context, sender: string): ModelServices {
  return {
    open(service) {
      const llm = ctx.get("llm");
      const listed = llm?.listProviders().find(({ id }) => id === service);
      if (!llm || !listed) return undefined;
      const address = addressOf(ctx, llm, service);
      const endpoint = address ? `${service} at ${address}` : service;
      return {
        endpoint,
        shownAs: address ? { en: endpoint, zh: `${service}（${address}）` } : undefined,
        about: async (model) => ({
          title: listed.name ?? service,
          address,
          isListed: await lists(llm, service, model),
          efforts: await llm.resolveModelInfo(service, model, new AbortController().signal)
            .then(({ reasoning }) => reasoning?.efforts.map(({ id }) => id) ?? [], () => undefined),
        }),
        stream: (request, signal) => stream(llm, service, sender, request, signal),
      };
    },
    async offering(model) {
      const llm = ctx.get("llm");
      if (!llm) return [];
      return (await Promise.all(llm.listProviders().map(async ({ id }) => await lists(llm, id, model) ? [id] : [])))
        .flat();
    },
  };
}

async function lists(llm: Llm, service: string, model: string): Promise<boolean> {
  return (await llm.listModels(service).catch(() => [])).some(({ id }) => id === model);
}

function addressOf(ctx: Context, llm: Llm, service: string): string | undefined {
  const entry = llm.listConfigurableProviders().find(({ provider }) => provider === service);
  let baseUrl = entry && dshSetting(ctx, entry.settingsNs, [...entry.settingsPath, "baseURL"]);
  if (service === "deepseek-official") {
    // The layers that DSH's own adapter reads, so that the address shown is the one used.
    baseUrl ??= ctx.get("launchEnvironment")?.getFrom("DEEPSEEK_BASE_URL", ["process", "project-env", "user-env"])
      ?.value;
  }
  if (typeof baseUrl !== "string" || !URL.canParse(baseUrl)) return undefined;
  return endpointOf(baseUrl);
}

async function* stream(
  llm: Llm,
  provider: string,
  sender: string,
  { model, system, prompt, maxTokens, effort, thinkLeast, setSent }: ModelRequest,
  signal: AbortSignal,
): AsyncIterable<ModelEvent> {
  setSent?.(false);
  const { watchingConnections } = await import("./connections.ts");
  const reasoningEffort = thinkLeast
    ? (await llm.resolveModelInfo(provider, model, signal)).reasoning?.efforts[0]?.id
    : effort;
  const config = { provider, model, ...(maxTokens && { maxTokens }), ...(reasoningEffort && { reasoningEffort }) };
  const call = await llm.prepareCall(config, signal);
  setSent?.(true);
  // No sessionId: with one, newer DSH uploads the conversation's log.
  const chunks = call.stream({ ...call.config, system, messages: [messageFrom(sender, prompt)], signal });
  for await (const chunk of watchingConnections(chunks, (mayHaveLeft) => setSent?.(mayHaveLeft))) {
    if (chunk.type === "text-delta") yield { type: "text", text: chunk.text };
    if (chunk.type === "reasoning-delta") yield { type: "thinking" };
    if (chunk.type === "tool-call-delta") yield { type: "unread", kind: "tool call" };
    if (chunk.type === "usage") {
      const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = chunk.usage;
      const usage = { input_tokens: inputTokens + cacheReadTokens + cacheWriteTokens, output_tokens: outputTokens };
      yield { type: "usage", usage };
    }
    if (chunk.type !== "finish") continue;
    const { kind, failure } = chunk.reason;
    const reason = failure?.code ?? kind;
    if (UNSENT.includes(reason)) setSent?.(false);
    // Some of DSH's adapters name the service's reason only at the end of their message.
    const stated = /(?:finish_reason|stop reason|stopped(?: with)?):? (\w+)$/.exec(failure?.message ?? "")?.[1];
    const ending = endingFor(reason === "EMPTY_RESPONSE" ? "stop" : stated ?? reason);
    // The code alone: a service's message may quote its key, which this plugin does not know and so cannot mask.
    if (!ending) throw failureFor(reason);
    yield ending;
  }
}
