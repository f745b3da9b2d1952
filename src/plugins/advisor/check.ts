// What `doctor` says of the advisor, without and with a request.

import type { Finding } from "../../core/command.ts";
import type { Host } from "../../core/host.ts";
import type { ModelService } from "../../core/models.ts";
import { now } from "../../lib/clock.ts";
import { PluginError } from "../../lib/errors.ts";
import { currentSetup } from "./destination.ts";
import { collectReply } from "./reply.ts";
import type { Settings } from "./settings.ts";

/** Fixed, and so in no need of approval or a record. */
const PROBE = { system: "This is a connection test.", prompt: "Reply with OK.", maxTokens: 1024, thinkLeast: true };
const LIMITS = { timeoutMs: 60_000, maxBytes: 1024 };

export async function diagnose(host: Host<Settings>): Promise<Finding[]> {
  const { advisor, key, login, settings } = await currentSetup(host, new AbortController().signal);
  const keyText = key ? `the key from ${key.source}` : "no key, which only a local server accepts";
  const how = `${login ? "through" : "at"} ${advisor.service.endpoint} with ${login ? "its own login" : keyText}`;
  return [{ ok: true, text: `Asks ${advisor.model} ${how}; approvalMode is ${settings.approvalMode}.` }];
}

export async function checkOnline(host: Host<Settings>, signal: AbortSignal): Promise<string> {
  const { advisor, login } = await currentSetup(host, signal);
  if (login?.onlyInside) return `${advisor.model} was not asked, since only ${login.title} itself can reach it.`;
  const started = now();
  let cause: unknown;
  // The outcome has only the model's wording of a failure.
  const stream: ModelService["stream"] = async function* (request, signal) {
    try {
      yield* advisor.service.stream(request, signal);
    } catch (error) {
      throw cause = error;
    }
  };
  const { status, message = "" } = await collectReply(
    { ...advisor, service: { ...advisor.service, stream } },
    PROBE,
    LIMITS,
    signal,
  );
  // A model that only thought has still taken the address, the key and its name.
  if (status !== "ok" && status !== "empty_reply") {
    const { code = status, forUser } = cause instanceof PluginError && status !== "timeout" ? cause : {};
    throw new PluginError(code, message, forUser);
  }
  return `${advisor.model} answered in ${Math.round(now() - started)} ms.`;
}
