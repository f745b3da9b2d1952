// What `doctor` says of the advisor, without and with a request.

import { causeOf } from "../../core/causes.ts";
import type { Finding } from "../../core/command.ts";
import type { Host } from "../../core/host.ts";
import { now } from "../../lib/clock.ts";
import { PluginError, toPluginError } from "../../lib/errors.ts";
import { sentences } from "../../lib/language.ts";
import { currentSetup, type Destination } from "./destination.ts";
import { collectReply } from "./reply.ts";
import type { Settings } from "./settings.ts";
import { REVIEWER_FAILED } from "./wording.ts";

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
  const { advisor, reviewer, login } = await currentSetup(host, signal);
  if (login?.onlyInside) return `${advisor.model} was not asked, since only ${login.title} itself can reach it.`;
  const answered = await probe(advisor, signal);
  const isSame = reviewer?.model === advisor.model && reviewer.service.endpoint === advisor.service.endpoint;
  if (!reviewer || isSame) return answered;
  return `${answered} ${await probe(reviewer, signal).catch(asReviewers)}`;
}

function asReviewers(error: unknown): never {
  const { code, message } = toPluginError(error);
  throw new PluginError(code, `${REVIEWER_FAILED.en} ${message}`, sentences(REVIEWER_FAILED, causeOf(error)));
}

async function probe(destination: Destination, signal: AbortSignal): Promise<string> {
  const started = now();
  const { status, message = "", forUser } = await collectReply(destination, PROBE, LIMITS, signal);
  // A model that only thought has still taken the address, the key and its name.
  if (status === "ok" || status === "empty_reply") {
    return `${destination.model} answered in ${Math.round(now() - started)} ms.`;
  }
  // The probe's time limit is no setting.
  throw new PluginError(status, message, status === "timeout" ? undefined : forUser);
}
