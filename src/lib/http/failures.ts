// Names what went wrong on the way to a service. Only error codes are quoted: a message may hold a proxy's password.

import { PluginError } from "../errors.ts";
import { ProxyFailure } from "./transport.ts";

export function networkFailure(error: unknown, { host }: URL): PluginError {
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
  return viaProxy
    ? new PluginError(
      "proxy_error",
      `The proxy did not connect to ${host} (${code}). Check HTTPS_PROXY, or add the host to NO_PROXY.`,
    )
    : new PluginError(
      "network_error",
      `The connection to ${host} failed (${code}). Check the network and the base URL; set HTTPS_PROXY if you need one.`,
    );
}
