// Turns a service's refusal into a cause and a next step. The body is only matched, never quoted: it can echo the request.

import { causeOfStatus } from "../../core/causes.ts";
import type { Host } from "../../core/host.ts";
import { PluginError, TooLargeError } from "../../lib/errors.ts";
import { complaintIn } from "../../lib/http/complaint.ts";
import { isPage, retryAfterMs, type WholeReply } from "../../lib/http/reply.ts";
import { tryParse } from "../../lib/json.ts";
import type { Route } from "./route.ts";
import type { Settings } from "./settings.ts";

/** The failures that every request would meet, until the user changes something. */
export class SetupError extends PluginError {}

const SETUP_CODES = ["redirected", "no_credit", "wrong_key", "no_key", "unknown_model", "data_policy", "not_found"];

export function serviceFailure(reply: WholeReply, route: Route, host: Host<Settings>): PluginError {
  const [code, message, Failure = SETUP_CODES.includes(code) ? SetupError : PluginError] = diagnose(reply, route, host);
  const id = reply.header("x-typesafe-request-id") ?? reply.header("x-request-id") ?? reply.header("x-vercel-id");
  const isSafe = id && /^[\w.:-]{1,100}$/.test(id) && !(route.key && id.includes(route.key.value));
  const forUser = causeOfStatus(reply.status, Failure === TooLargeError ? "too_large" : code);
  return new Failure(code, `${message} (HTTP ${reply.status}${isSafe ? `, request id ${id}` : ""})`, forUser);
}

function diagnose(
  reply: WholeReply,
  route: Route,
  host: Host<Settings>,
): [code: string, message: string, kind?: typeof PluginError] {
  const { status, body } = reply;
  const { host: service } = route.url;
  const said = complaintIn(tryParse(body)).slice(0, 2000);
  if (status >= 300 && status < 400) {
    return ["redirected", `${service} redirects, which is never followed. Set the base URL to the final address.`];
  }
  if (status === 429 || status === 529) {
    const wait = retryAfterMs(reply);
    const step = `Try again ${wait ? `in ${Math.ceil(wait / 1000)} s` : "shortly"}.`;
    return status === 429
      ? ["rate_limited", `The rate limit at ${service} was reached. ${step}`]
      : ["overloaded", `${service} is overloaded. ${step}`];
  }
  if (status === 408) return ["timeout", `${service} gave up waiting for the request. Try again.`];
  const cap = /(?:at most|>) (\d+)/i.exec(said)?.[1];
  const most = cap ? `at most ${cap}` : "fewer";
  // Before 413, which some servers use for these too.
  if (/(too many|at most \d+) (choices|(choice |answer )?options|(score )?levels)|options exceed/i.test(said)) {
    return [
      "too_many_options",
      `Too many options or levels for ${service}. Offer ${most}.`,
      TooLargeError,
    ];
  }
  if (/(too many|at most \d+) questions/i.test(said)) {
    return ["too_many_questions", `Too many questions for ${service}. Ask ${most}.`, TooLargeError];
  }
  if (cap && /state too large.*chars/i.test(said)) {
    return ["too_many_tokens", `${service} takes a state of ${most} characters. Send less state.`, TooLargeError];
  }
  if (status === 413 || /max_tokens_exceeded|context length|too many tokens/i.test(said)) {
    return [
      "too_many_tokens",
      "Too many tokens: Jev takes 32,768 for the state and one question. Send less state.",
      TooLargeError,
    ];
  }
  if (isPage(body)) {
    const cause = `${service} sent an HTML page, so a gateway or a login page is in the way`;
    return ["not_an_api", `${cause}. Check the base URL and the proxy, or try again later.`];
  }
  if (status === 402 || (status === 403 && /credit|card|billing|balance/i.test(said))) {
    return ["no_credit", `The ${route.provider} account has no credit or payment method. Add one there.`];
  }
  if (status === 401 || status === 403) {
    const step = `The user can ${host.howToSet("apiKey")}.`;
    return route.key
      ? ["wrong_key", `${service} refused the key from ${route.key.source}. Replace it there.`]
      : ["no_key", `${service} wants a key. ${step}`];
  }
  if (/(unknown|invalid|unsupported|valid|no such) model|model.{0,80}not (found|exist|supported)/i.test(said)) {
    return [
      "unknown_model",
      `${service} has no model ${route.model}. To pick another, ${host.howToSet("model", "<id>")}.`,
    ];
  }
  if (status === 404 && /data policy/i.test(said)) {
    const cause = `The ${route.provider} account's data policy rules out every provider of ${route.model}`;
    return ["data_policy", `${cause}. The user can allow one in its privacy settings.`];
  }
  if (status === 404 || status === 405) {
    return ["not_found", `${route.url.href} is not a System One endpoint. Check the base URL and the provider.`];
  }
  if (status >= 500) return ["service_error", `${service} failed. Try again later.`];
  if (status >= 400) {
    return ["rejected", `${service} rejected the request. Give each question plain-text instructions and criteria.`];
  }
  return [
    "bad_response",
    `The reply from ${service} holds no answers. Check that the base URL is a System One server.`,
  ];
}
