// Decides where requests go and with which key, and refuses a route that would leak the key.

import type { Host, Secret } from "../../core/host.ts";
import { KeyHeldError } from "../../core/key-rule.ts";
import { PluginError } from "../../lib/errors.ts";
import { isCleartext } from "../../lib/http/endpoint.ts";
import { PROVIDERS, type Settings } from "./settings.ts";

export interface Route {
  provider: Settings["provider"];
  url: URL;
  model: string;
  /** Its value is empty while it is held back. */
  key?: Secret;
  /** Why no request can be sent yet. */
  obstacle?: PluginError;
}

export async function findRoute(host: Host<Settings>): Promise<Route> {
  const { provider, baseUrl, model } = host.settings();
  const defaults = PROVIDERS[provider];
  const base = baseUrl ?? defaults.baseUrl;
  if (!base) {
    throw new PluginError("not_configured", `A self-hosted server needs a URL: ${host.howToSet("baseUrl", "<url>")}.`);
  }
  const url = new URL(base);
  // OpenRouter's other endpoint, which is whole already.
  if (/\/decisions\/*$/.test(url.pathname)) url.pathname = url.pathname.replace(/\/+$/, "");
  else url.pathname = url.pathname.replace(/(\/v1(\/systemone)?)?\/*$/, "/v1/systemone");
  const route = { provider, url, model: model ?? defaults.model };
  try {
    const keyed = { ...route, key: await host.secret("apiKey") };
    return { ...keyed, obstacle: obstacleTo(keyed, host) };
  } catch (error) {
    if (!(error instanceof KeyHeldError)) throw error;
    const held = { ...route, key: { value: "", source: error.source } };
    // Confirming the key would not get past the other obstacles.
    return { ...held, obstacle: obstacleTo(held, host) ?? error };
  }
}

export interface Status extends Pick<Route, "provider" | "model"> {
  configured: boolean;
  endpoint: string;
  key: { set: boolean; source?: string };
  note: string;
}

export async function statusOf(host: Host<Settings>): Promise<Status> {
  const { provider, url, model, key, obstacle } = await findRoute(host);
  const note = obstacle?.message ?? "Configured does not mean verified: jev_check_connection sends a test request.";
  return { configured: !obstacle, provider, endpoint: url.href, model, key: { set: !!key, source: key?.source }, note };
}

/** Unlike `findRoute`, it neither reads nor makes a record of where the key goes. */
export async function isSetUp(host: Host<Settings>): Promise<boolean> {
  const { provider, baseUrl } = host.settings();
  return provider === "custom" ? !!baseUrl : await host.hasSecret("apiKey");
}

function obstacleTo({ provider, url, key }: Route, host: Host<Settings>): PluginError | undefined {
  if (!key) {
    if (provider === "custom") return undefined;
    const step = `${host.howToSet("apiKey")}, or set ${PROVIDERS[provider].variable}`;
    return new PluginError(
      "no_key",
      `No key is set for ${provider}. The user can ${step}. Only the provider custom needs none.`,
    );
  }
  if (isCleartext(url)) {
    return new PluginError(
      "insecure_endpoint",
      `The key is not sent over plain HTTP to ${url.host}. Use an https URL.`,
    );
  }
  const owner = Object.entries(PROVIDERS).find(([, { baseUrl }]) => baseUrl?.split("/")[2] === url.hostname)?.[0];
  if (!owner || owner === provider) return undefined;
  return new PluginError(
    "wrong_provider",
    `The key for ${provider} is not sent to ${owner}. To use ${owner}, ${host.howToSet("provider", owner)}.`,
  );
}
