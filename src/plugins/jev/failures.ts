// Turns a service's refusal into a cause and a next step. The body is only matched, never quoted: it can echo the request.

import type { Host } from "../../core/host.ts";
import { PluginError, TooLargeError } from "../../lib/errors.ts";
import { complaintIn } from "../../lib/http/complaint.ts";
import { isPage, retryAfterMs, type WholeReply } from "../../lib/http/reply.ts";
import { tryParse } from "../../lib/json.ts";
import type { Route } from "./route.ts";
import type { Settings } from "./settings.ts";

/** No request will succeed until the user changes something. */
export class SetupError extends PluginError {}

type Diagnosis = [Kind: typeof PluginError, code: string, en: string, zh: string];

export function serviceFailure(reply: WholeReply, route: Route, host: Host<Settings>): PluginError {
  const [Kind, code, en, zh] = diagnose(reply, route, host);
  const id = reply.header("x-typesafe-request-id") ?? reply.header("x-request-id") ?? reply.header("x-vercel-id");
  const isSafe = id && /^[\w.:-]{1,100}$/.test(id) && !(route.key && id.includes(route.key.value));
  const message = `${en} (HTTP ${reply.status}${isSafe ? `, request id ${id}` : ""})`;
  return new Kind(code, message, {
    en: message,
    zh: `${zh}（HTTP ${reply.status}${isSafe ? `，请求 ID ${id}` : ""}）`,
  });
}

function diagnose(reply: WholeReply, route: Route, host: Host<Settings>): Diagnosis {
  const said = complaintIn(tryParse(reply.body)).slice(0, 2000);
  const { status } = reply;
  const service = route.url.host;
  if (status >= 300 && status < 400) {
    return [
      SetupError,
      "redirected",
      `${service} redirects, which is never followed. Set the base URL to the final address.`,
      `${service} 要求重定向，而重定向不会被跟随。请把服务地址设为最终地址。`,
    ];
  }
  return busy(reply, service) ?? tooLarge(status, said, service) ?? refused(reply, said, route, host) ??
    failed(status, service);
}

function busy(reply: WholeReply, service: string): Diagnosis | undefined {
  const seconds = Math.ceil((retryAfterMs(reply) ?? 0) / 1000);
  const [en, zh] = seconds
    ? [`Try again in ${seconds} s.`, `请在 ${seconds} 秒后重试。`]
    : ["Try again shortly.", "请稍后重试。"];
  switch (reply.status) {
    case 429:
      return [
        PluginError,
        "rate_limited",
        `The rate limit at ${service} was reached. ${en}`,
        `已达到 ${service} 的速率限制。${zh}`,
      ];
    case 529:
      return [PluginError, "overloaded", `${service} is overloaded. ${en}`, `${service} 过载。${zh}`];
    case 408:
      return [
        PluginError,
        "timeout",
        `${service} gave up waiting for the request. Try again.`,
        `${service} 等待请求超时。请重试。`,
      ];
  }
}

function tooLarge(status: number, said: string, service: string): Diagnosis | undefined {
  const cap = /(?:at most|>) (\d+)/i.exec(said)?.[1];
  const [most, zhMost] = cap ? [`at most ${cap}`, `最多 ${cap} 个。`] : ["fewer", "请减少数量。"];
  // These two before 413, which some servers use for them too.
  if (/(too many|at most \d+) (choices|(choice |answer )?options|(score )?levels)|options exceed/i.test(said)) {
    return [
      TooLargeError,
      "too_many_options",
      `Too many options or levels for ${service}. Offer ${most}.`,
      `选项或等级对 ${service} 来说太多。${zhMost}`,
    ];
  }
  if (/(too many|at most \d+) questions/i.test(said)) {
    return [
      TooLargeError,
      "too_many_questions",
      `Too many questions for ${service}. Ask ${most}.`,
      `问题对 ${service} 来说太多。${zhMost}`,
    ];
  }
  if (cap && /state too large.*chars/i.test(said)) {
    return [
      TooLargeError,
      "too_many_tokens",
      `${service} takes a state of ${most} characters. Send less state.`,
      `${service} 最多接受 ${cap} 个字符。请减少内容。`,
    ];
  }
  if (status === 413 || /max_tokens_exceeded|context length|too many tokens/i.test(said)) {
    return [
      TooLargeError,
      "too_many_tokens",
      "Too many tokens: Jev takes 32,768 for the state and one question. Send less state.",
      "Token 太多：内容加一个问题最多 32,768 个。请减少内容。",
    ];
  }
}

function refused(
  { status, body }: WholeReply,
  said: string,
  route: Route,
  host: Host<Settings>,
): Diagnosis | undefined {
  const { provider, model, key, url: { host: service, href } } = route;
  if (isPage(body)) {
    const cause = `${service} sent an HTML page, so a gateway or a login page is in the way`;
    return [
      PluginError,
      "not_an_api",
      `${cause}. Check the base URL and the proxy, or try again later.`,
      `${service} 返回了网页，中间有网关或登录页。请检查服务地址和代理，或稍后重试。`,
    ];
  }
  if (status === 402 || (status === 403 && /credit|card|billing|balance/i.test(said))) {
    return [
      SetupError,
      "no_credit",
      `The ${provider} account has no credit or payment method. Add one there.`,
      `${provider} 账户没有余额或付款方式。请到该账户添加。`,
    ];
  }
  if (status === 401 || status === 403) {
    return key
      ? [
        SetupError,
        "wrong_key",
        `${service} refused the key from ${key.source}. Replace it there.`,
        `${service} 拒绝了密钥（${key.source}）。请更换 API 密钥。`,
      ]
      : [
        SetupError,
        "no_key",
        `${service} wants a key. The user can ${host.howToSet("apiKey")}.`,
        `${service} 需要密钥。请设置 API 密钥。`,
      ];
  }
  if (/(unknown|invalid|unsupported|valid|no such) model|model.{0,80}not (found|exist|supported)/i.test(said)) {
    return [
      SetupError,
      "unknown_model",
      `${service} has no model ${model}. To pick another, ${host.howToSet("model", "<id>")}.`,
      `${service} 没有模型 ${model}。请设置其他模型。`,
    ];
  }
  if (status === 404 && /data policy/i.test(said)) {
    const cause = `The ${provider} account's data policy rules out every provider of ${model}`;
    return [
      SetupError,
      "data_policy",
      `${cause}. The user can allow one in its privacy settings.`,
      `${provider} 账户的数据政策排除了 ${model} 的所有提供方。请在其隐私设置中允许一个。`,
    ];
  }
  if (status === 404 || status === 405) {
    return [
      SetupError,
      "not_found",
      `${href} is not a System One endpoint. Check the base URL and the provider.`,
      `${href} 不是 System One 接口。请检查服务地址和服务商。`,
    ];
  }
}

function failed(status: number, service: string): Diagnosis {
  if (status >= 500) {
    return [PluginError, "service_error", `${service} failed. Try again later.`, `${service} 出错了。请稍后重试。`];
  }
  if (status >= 400) {
    return [
      PluginError,
      "rejected",
      `${service} rejected the request. Give each question plain-text instructions and criteria.`,
      `${service} 拒绝了请求。请用纯文本写出每个问题的说明和标准。`,
    ];
  }
  return [
    PluginError,
    "bad_response",
    `The reply from ${service} holds no answers. Check that the base URL is a System One server.`,
    `${service} 的响应中没有回答。请确认服务地址是 System One 服务器。`,
  ];
}
