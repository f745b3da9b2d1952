// Which services the settings name, for the advisor and for its reviewer.

import type { Host, Secret } from "../../core/host.ts";
import type { ModelService } from "../../core/models.ts";
import { isCleartext } from "../../lib/http/endpoint.ts";
import { NotSent } from "./outcome.ts";
import type { Settings } from "./settings.ts";

export interface Destination {
  service: ModelService;
  model: string;
}

/** Everything that an approval is bound to, besides the text. */
export interface Setup {
  settings: Settings;
  key?: Secret;
  advisor: Destination;
  /** Only in `auto`, and only if its service exists. */
  reviewer?: Destination;
}

export async function currentSetup(host: Host<Settings>): Promise<Setup> {
  const setup = setupOf(host);
  const { provider, baseUrl } = setup.settings;
  if ((provider && host.models) || !baseUrl) return setup;
  const key = await host.secret("apiKey");
  if (key && isCleartext(new URL(baseUrl))) {
    throw new NotSent(
      "not_configured",
      `The key is not sent over plain HTTP. The user can ${host.howToSet("baseUrl", "<https URL>")}.`,
    );
  }
  return setupOf(host, setup.settings, key);
}

/** Throws `NotSent` while the advisor is off or not set up. */
export function setupOf(host: Host<Settings>, settings: Settings = host.settings(), key?: Secret): Setup {
  const { enabled, provider, baseUrl, protocol, model, approvalMode, reviewerProvider, reviewerModel } = settings;
  const missing = (cause: string, key: string, value: string): NotSent =>
    new NotSent("not_configured", `${cause}. The user can ${host.howToSet(key, value)}.`);
  if (!enabled) throw new NotSent("disabled", `The advisor is off. The user can ${host.howToSet("enabled", "true")}.`);

  let service: ModelService | undefined;
  if (provider && host.models) {
    service = host.models.open(provider);
    if (!service) throw missing(`There is no model service ${provider}`, "provider", "another");
  } else if (baseUrl) {
    service = {
      endpoint: new URL(baseUrl).href.replace(/\/+$/, ""),
      async *stream(request, signal) {
        yield* (await import("./http-model.ts")).streamOverHttp(
          { protocol, baseUrl, key: key?.value, workspace: settings.anthropicWorkspace },
          request,
          signal,
        );
      },
    };
  } else {
    const cause = "The advisor is not set up";
    throw host.models ? missing(cause, "provider", "a service") : missing(cause, "baseUrl", "<url>");
  }
  if (!model) throw missing("The advisor has no model", "model", "<id>");

  const reviewing = reviewerProvider ? host.models?.open(reviewerProvider) : service;
  const reviewer = approvalMode === "auto" && reviewing
    ? { service: reviewing, model: reviewerModel ?? model }
    : undefined;
  return { settings, key, advisor: { service, model }, reviewer };
}

export function endpointsOf({ advisor, reviewer }: Setup): string[] {
  return [advisor, reviewer].flatMap((destination) => destination?.service.endpoint ?? []);
}

export function isSameSetup(a: Setup, b: Setup): boolean {
  const describe = (setup: Setup): string => JSON.stringify([setup.settings, setup.key?.value, endpointsOf(setup)]);
  return describe(a) === describe(b);
}
