// Names what went wrong on the way to a service. Only error codes are quoted: a message may hold a proxy's password.

import { PluginError } from "../errors.ts";
import { isLoopback } from "./endpoint.ts";
import { ProxyFailure } from "./transport.ts";

/** The connection could not be made, or was lost. Another try may succeed. */
export class ConnectionError extends PluginError {}

export function networkFailure(error: unknown, url: URL): PluginError {
  const { host } = url;
  const viaProxy = error instanceof ProxyFailure;
  const cause = (viaProxy ? error.cause : error) as { code?: string; name?: string };
  const code = cause.code ?? cause.name;
  if (/CERT|TLS|SSL|EPROTO|SIGNATURE|ISSUER/.test(code ?? "")) {
    return new PluginError(
      "tls_error",
      `No trusted TLS connection to ${host} (${code}). Check the base URL; ` +
        "behind a proxy with its own certificates, name their root in NODE_EXTRA_CA_CERTS (on Deno, DENO_CERT).",
    );
  }
  if (code === "NotCapable") {
    return new PluginError("permission_denied", `Deno may not reach ${host}. Grant the permissions in the manual.`);
  }
  if (viaProxy) {
    const step = "Check HTTPS_PROXY, or add the host to NO_PROXY.";
    return new PluginError("proxy_error", `The proxy did not connect to ${host} (${code}). ${step}`);
  }
  const step = isLoopback(url)
    ? { en: "Check that the server is running, and the base URL.", zh: "请确认服务已启动，并检查服务地址。" }
    : {
      en: "Check the network and the base URL; set HTTPS_PROXY if you need one.",
      zh: "请检查网络和服务地址；如需代理，请设置 HTTPS_PROXY。",
    };
  const en = `The connection to ${host} failed (${code}). ${step.en}`;
  return new ConnectionError("network_error", en, { en, zh: `连接 ${host} 失败（${code}）。${step.zh}` });
}
