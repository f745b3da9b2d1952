// A person's wording for the failures that any set-up or service can have, by their stable codes.

import { messageOf, toPluginError } from "../lib/errors.ts";
import type { Text } from "../lib/language.ts";

const CAUSES: Record<string, [en: string, zh: string]> = {
  no_key: ["No API key is set, and the service needs one.", "尚未设置 API 密钥，而该服务需要密钥。"],
  wrong_key: ["The service refused the API key. Replace it.", "服务拒绝了 API 密钥，请更换。"],
  invalid_key: [
    "The API key holds a space or a non-ASCII character. Copy it again.",
    "API 密钥含有空格或非 ASCII 字符，请重新复制。",
  ],
  insecure_endpoint: [
    "A key is never sent over plain HTTP. Use an https address.",
    "密钥不会通过明文 HTTP 发送，请改用 https 地址。",
  ],
  wrong_provider: [
    "The base URL is another provider's. Pick that provider, or empty it.",
    "服务地址属于另一家服务商。请改选该服务商，或清空地址。",
  ],
  no_credit: ["The account has no credit. Add some there.", "账户余额不足，请先充值。"],
  data_policy: ["The account's data policy rules out this model.", "账户的数据政策不允许使用此模型。"],
  unknown_model: ["The service has no such model. Pick another.", "该服务没有此模型，请另选一个。"],
  rejected: ["The service rejected the request. Check the model.", "服务拒绝了请求，请检查模型。"],
  rate_limited: ["The service's rate limit was reached. Try again shortly.", "已达到服务的速率限制，请稍后再试。"],
  overloaded: ["The service is overloaded. Try again shortly.", "服务繁忙，请稍后再试。"],
  service_error: ["The service failed. Try again later.", "服务出错，请稍后再试。"],
  too_large: ["The request is too large for the service.", "请求过大，服务无法处理。"],
  timeout: ["No answer came in time. Check the network and any proxy.", "等待回复超时，请检查网络和代理。"],
  network_error: [
    "The service cannot be reached. Check its address and the network.",
    "无法连接服务，请检查其地址和网络。",
  ],
  tls_error: ["The service's certificate is not trusted. Check its address.", "服务的证书不受信任，请检查其地址。"],
  proxy_error: ["The proxy did not connect. Check HTTPS_PROXY.", "代理连接失败，请检查 HTTPS_PROXY。"],
  redirected: ["The address redirects. Enter the final one.", "该地址会重定向，请填写最终地址。"],
  not_found: ["The service is not at this address. Check the base URL.", "此地址上没有该服务，请检查服务地址。"],
  not_an_api: ["A web page answered. Check the base URL and any proxy.", "返回的是网页，请检查服务地址和代理。"],
  provider_error: [
    "The service gave no reply. Check the service, its key and the model.",
    "服务没有给出回复，请检查模型服务、其密钥和模型。",
  ],
  refused: ["The model declined to answer.", "模型拒绝回答。"],
  invalid_settings: ["A setting is invalid. Open this plugin's settings.", "有一项设置无效，请打开此插件的设置。"],
  bad_response: ["The reply holds no answer. Check the address and the model.", "回复中没有答案，请检查地址和模型。"],
};

const BY_STATUS: Record<number, string> = {
  401: "wrong_key",
  402: "no_credit",
  403: "wrong_key",
  404: "not_found",
  413: "too_large",
  429: "rate_limited",
};

/** The wording of an HTTP refusal: that of our `code` for it, or else that of its status. */
export function causeOfStatus(status: number, code = ""): Text {
  const general = status >= 500 ? "service_error" : status >= 400 ? "rejected" : "redirected";
  const [en, zh] = CAUSES[code] ?? CAUSES[BY_STATUS[status] ?? general]!;
  return { en: `${en} (HTTP ${status})`, zh: `${zh}（HTTP ${status}）` };
}

/** The failure's own wording, or else that of its code, if it has either. */
export function knownCauseOf(error: unknown): Text | undefined {
  const { code, forUser } = toPluginError(error);
  const known = CAUSES[code];
  return forUser ?? (known && { en: known[0], zh: known[1] });
}

export function causeOf(error: unknown): Text {
  return knownCauseOf(error) ?? { en: messageOf(error), zh: "出现意外错误，请检查设置后重试。" };
}
