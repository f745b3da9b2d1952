// Decides where requests go and with which key, and refuses a route that would leak the key.

import { expectationOf, readField } from "../../core/field-kinds.ts";
import type { Host, Secret } from "../../core/host.ts";
import { PluginError } from "../../lib/errors.ts";
import { isCleartext } from "../../lib/http/endpoint.ts";
import { fields, PROVIDERS, type Settings } from "./settings.ts";

export interface Route {
  provider: Settings["provider"];
  url: URL;
  model: string;
  key?: Secret;
  /** Why no request can be sent yet. */
  obstacle?: PluginError;
}

export async function findRoute(host: Host<Settings>): Promise<Route> {
  const { provider, baseUrl, model } = host.settings();
  const defaults = PROVIDERS[provider];
  // TypeSafe's variables must not steer another provider's key.
  const fromEnv = (name: string): string | undefined => provider === "typesafe" ? host.env(name) : undefined;
  const base = baseUrl ?? checked(fromEnv("TYPESAFE_BASE_URL")) ?? defaults.baseUrl;
  if (!base) {
    throw new PluginError("not_configured", `A self-hosted server needs a URL: ${host.howToSet("baseUrl", "<url>")}.`);
  }
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(\/v1(\/systemone)?)?\/*$/, "/v1/systemone");
  const key = await host.secret("apiKey");
  const route = { provider, url, key, model: model ?? fromEnv("TYPESAFE_DEFAULT_MODEL") ?? defaults.model };
  return { ...route, obstacle: obstacleTo(route, host) };
}

function checked(baseUrl: string | undefined): string | undefined {
  if (baseUrl === undefined || readField(fields.baseUrl, baseUrl)) return baseUrl;
  throw new PluginError(
    "invalid_settings",
    `TYPESAFE_BASE_URL ${expectationOf(fields.baseUrl).en}. Correct or unset it.`,
  );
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
