// A second model through the running OpenCode's providers: one request, in a session that is then deleted.

import { EventEmitter, on } from "node:events";
import { loginError, neverConnected } from "../../core/login-failure.ts";
import type { OpenLogin } from "../../core/login.ts";
import { endingFor, type ModelEvent, type ModelRequest } from "../../core/models.ts";
import { messageOf } from "../../lib/errors.ts";
import { endpointOf } from "../../lib/urls.ts";
import type { Api, AssistantMessage, Hooks, Message, ModelName, Session } from "./api.ts";

interface Provider {
  id: string;
  key?: string;
  options: { baseURL?: string; apiKey?: string };
  models: Record<string, { api: { url?: string }; variants?: object }>;
}

interface Failure {
  type: "failure";
  words: string;
  status?: number;
  /** The words are the runtime's, and no service's. */
  isLocal?: boolean;
}

interface Exchange {
  request: ModelRequest;
  /** Its "step" carries each event, and nothing at the end. */
  steps: EventEmitter;
  textParts: Set<string | undefined>;
  isSent?: boolean;
}

/** For `doctor`, which runs outside OpenCode. */
export const openOutside: OpenLogin = () =>
  Promise.resolve({
    endpoint: "OpenCode's own providers",
    stream() {
      throw new Error("OpenCode's providers can be tried only from a conversation there");
    },
  });

/** `open` takes the conversation that asks. `agent` names the agent that is declared for these requests. */
export function createLogin(api: Api, agent: string): { hooks: Hooks; open(parentID: string): OpenLogin } {
  const exchanges = new Map<string | undefined, Exchange>();

  async function* stream(parentID: string, { model, provider }: Route, request: ModelRequest, signal: AbortSignal) {
    request.setSent?.(false);
    const { id } = await api<Session>("POST /session", { parentID, title: agent });
    const steps = new EventEmitter();
    exchanges.set(id, { request, steps, textParts: new Set() });
    let reply: Promise<unknown> | undefined;
    let isAnswered = false;
    try {
      const events = on(steps, "step", { signal });
      const variants = Object.keys(provider.models[model.modelID]?.variants ?? {});
      const variant = request.thinkLeast ? variants.find((name) => /^(none|minimal|low)$/.test(name)) : request.effort;
      const parts = [{ type: "text", text: request.prompt, synthetic: true }];
      reply = api<Message<AssistantMessage>>(`POST /session/${id}/message`, {
        agent,
        model,
        variant,
        tools: { "*": false },
        parts,
      })
        .then(({ info }) => [...endOf(info), undefined], (error) => [{ type: "failure", words: messageOf(error) }])
        .then((last) => last.forEach((step) => steps.emit("step", step)));
      for await (const [step] of events) {
        if (!step) return;
        if (step.type === "failure") {
          if (!isAnswered && step.isLocal && neverConnected(step.words)) request.setSent?.(false);
          throw errorFor(step, provider);
        }
        isAnswered = true;
        yield step as ModelEvent;
      }
    } finally {
      // The entry stays until OpenCode has stopped, so that the hooks refuse whatever it still tries.
      exchanges.get(id)!.isSent = true;
      await api(`POST /session/${id}/abort`).then(() => reply).then(() => api(`DELETE /session/${id}`)).catch(() => {});
      exchanges.delete(id);
    }
  }

  const hooks: Hooks = {
    config(config) {
      (config.agent ??= {})[agent] = { mode: "primary", hidden: true, permission: { "*": "deny" } };
    },
    // OpenCode adds its own prompt, the folder and the user's AGENTS.md, and other plugins may add anything.
    "experimental.chat.system.transform"({ sessionID }, { system }) {
      const { request } = exchanges.get(sessionID) ?? {};
      if (request) seal(system, [request.system]);
    },
    "experimental.chat.messages.transform"(_, { messages }) {
      const { info } = messages[0] ?? {};
      const { request } = exchanges.get(info?.sessionID) ?? {};
      if (info && request) seal(messages, [{ info, parts: [{ type: "text", text: request.prompt }] }]);
    },
    "chat.params"({ sessionID }, params) {
      const exchange = exchanges.get(sessionID);
      if (!exchange) return;
      // Such as a compaction, or the step after a tool call.
      if (exchange.isSent) throw new Error("the model did not finish its reply");
      exchange.isSent = true;
      exchange.request.setSent?.(true);
      // It is unset for a provider that refuses a limit.
      params.maxOutputTokens &&= exchange.request.maxTokens ?? params.maxOutputTokens;
    },
    event({ event: { properties: { sessionID, status, part, partID, delta } } }) {
      const { steps, textParts } = exchanges.get(sessionID) ?? {};
      if (status?.type === "retry") {
        const words = `${status.message}`;
        steps?.emit("step", { type: "failure", words, isLocal: words.startsWith("Cannot connect to API:") });
      }
      if (part?.type === "text") textParts?.add(part.id);
      if (delta) steps?.emit("step", textParts?.has(partID) ? { type: "text", text: delta } : { type: "thinking" });
    },
  };

  return {
    hooks,
    open: (parentID) => async (_signal, name) => {
      const { providers } = await api<{ providers: Provider[] }>("GET /config/providers");
      const { endpoint } = routeTo(name, providers);
      return {
        endpoint,
        stream(request, signal) {
          const route = routeTo(request.model, providers);
          if (route.endpoint === endpoint) return stream(parentID, route, request, signal);
          request.setSent?.(false);
          throw new Error(`${request.model} is not served by ${endpoint}`);
        },
      };
    },
  };
}

type Route = { provider: Provider; model: ModelName; endpoint: string };

/** Takes `provider/model`, or a model that only one provider has. */
function routeTo(name: string, providers: Provider[]): Route {
  const all = providers.flatMap((provider) => Object.keys(provider.models).map((id) => ({ provider, id })));
  const named = all.filter(({ provider, id }) => `${provider.id}/${id}` === name);
  const [found, other] = named.length > 0 ? named : all.filter(({ id }) => id === name);
  if (!found || other) {
    throw new Error(`it has ${other ? "several models" : "no model"} ${name} (name one as \`opencode models\` does)`);
  }
  const { provider, id } = found;
  const url = URL.parse(provider.options.baseURL || provider.models[id]?.api.url || "");
  return {
    provider,
    model: { providerID: provider.id, modelID: id },
    endpoint: `OpenCode's ${provider.id}${url ? ` at ${endpointOf(url)}` : ""}`,
  };
}

function endOf({ error, finish = "", cost, tokens }: AssistantMessage): (ModelEvent | Failure)[] {
  const ending = endingFor(finish.replace("-", "_"));
  if (error && ending?.type !== "refusal") {
    const { message: words = error.name, statusCode: status } = error.data ?? {};
    return [{ type: "failure", words, status, isLocal: !status && !finish }];
  }
  const { input, output, reasoning, cache } = tokens;
  const usage = { input_tokens: input + cache.read + cache.write, output_tokens: output + reasoning };
  return [{ type: "usage", usage: { ...usage, ...cost > 0 && { cost } } }, ending ?? []].flat() as ModelEvent[];
}

function errorFor({ words, status }: Failure, { key, options }: Provider): Error {
  const isSilence = /(headers|SSE read) timed out/.test(words);
  const hint = isSilence ? " (OpenCode's limit: the provider's options headerTimeout and chunkTimeout)" : "";
  const secrets = [key, options.apiKey].flatMap((secret) => secret || []);
  return loginError("OpenCode", { words: words + hint, status, secrets });
}

/** Plugins run in no set order. Whatever a later one does to `list`, OpenCode's ways of reading it give `items`. */
function seal<Item>(list: Item[], items: Item[]): void {
  list.splice(0, list.length, ...structuredClone(items));
  for (const method of ["map", "join", Symbol.iterator] as const) {
    const value = (...args: unknown[]): unknown => Reflect.apply(items[method], structuredClone(items), args);
    Object.defineProperty(list, method, { value });
  }
}
