// A model through Codex's own login or provider, with no tools and nothing of the user's but the request.

import { loginError } from "../../../core/login-failure.ts";
import type { ModelEvent, ModelRequest, ModelService } from "../../../core/models.ts";
import { messageOf } from "../../../lib/errors.ts";
import { endpointOf } from "../../../lib/urls.ts";
import { AppServer } from "../app-server.ts";
import { type Models, PrivateHome } from "./private-home.ts";
import { findProvider, type Provider, secretsOf } from "./provider.ts";
import { rehearse } from "./rehearsal.ts";
import { eventsOf, startThread, startTurn } from "./turn.ts";

export async function openLogin(signal: AbortSignal): Promise<ModelService> {
  const provider = await findProvider(signal);
  return {
    endpoint: `Codex at ${endpointOf(provider.table.base_url)}`,
    stream: (request, signal) => stream(provider, request, signal),
  };
}

async function* stream(provider: Provider, asked: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
  asked.setSent?.(false);
  const home = new PrivateHome();
  const done = new AbortController();
  let server: AppServer | undefined;
  try {
    const models = await home.furnish(provider, signal);
    const request = { ...asked, prompt: asked.prompt.toWellFormed(), effort: effortOf(asked, models) };
    server = new AppServer(AbortSignal.any([signal, done.signal]), "codex", home.surroundings);
    await server.greet({ experimentalApi: true });
    await rehearse(server, provider.table.name, request);
    const thread = await startThread(server, provider.table, request);
    asked.setSent?.(true);
    await startTurn(server, thread, request);
    yield* eventsOf(server, thread);
  } catch (error) {
    signal.throwIfAborted();
    // Codex has other words for a connection that was made and then lost.
    if (messageOf(error).startsWith("Connection failed:")) asked.setSent?.(false);
    const words = [messageOf(error), (error as Error).cause].filter((part) => typeof part === "string").join(": ");
    const status = Number(/\bstatus (\d{3})\b/.exec(words)?.[1]) || undefined;
    throw loginError("Codex", { words, status, secrets: secretsOf(provider) });
  } finally {
    done.abort();
    await server?.close();
    home.remove();
  }
}

function effortOf({ model, effort, thinkLeast }: ModelRequest, models: Models): string | undefined {
  return thinkLeast
    ? models.find(({ slug }) => slug === model)?.supported_reasoning_levels[0]
      ?.effort
    : effort;
}
