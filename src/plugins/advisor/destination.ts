// Which services the settings name, for the advisor and for its reviewer.

import type { Host, Secret } from "../../core/host.ts";
import { KeyHeldError } from "../../core/key-rule.ts";
import type { Login } from "../../core/login.ts";
import type { ModelService, ModelServices } from "../../core/models.ts";
import { messageOf } from "../../lib/errors.ts";
import { isCleartext } from "../../lib/http/endpoint.ts";
import type { Text } from "../../lib/language.ts";
import { NotSent } from "./outcome.ts";
import { fields, type Settings } from "./settings.ts";

export interface Destination {
  service: ModelService;
  model: string;
}

/** Everything that an approval is bound to, besides the text. */
export interface Setup {
  settings: Settings;
  key?: Secret;
  /** Where the advisor runs through a harness's own login. */
  login?: Login;
  advisor: Destination;
  /** Only in `auto`, and only if its service exists. */
  reviewer?: Destination;
}

/** A login's destination is known only once its harness has been asked, and so is that of a model alone. */
type Route =
  & { model: string }
  & ({ service: ModelService; isHttp?: boolean } | { login: Login } | { among: ModelServices });

/** Something is missing that a person can set on a form. */
export class NotSetUp extends NotSent {
  declare readonly forUser: Text;

  constructor(message: string, forUser: Text) {
    super("not_configured", message, forUser);
  }
}

export async function currentSetup(host: Host<Settings>, signal: AbortSignal): Promise<Setup> {
  const settings = host.settings();
  const route = routeOf(host, settings);
  if ("login" in route) {
    const { login, model } = route;
    return { ...setupWith(host, settings, { service: await open(login, model, host, signal), model }), login };
  }
  if ("among" in route) return setupWith(host, settings, await onlyOffer(host, route));
  const key = route.isHttp ? await host.secret("apiKey").catch(asOutcome) : undefined;
  if (!key) return setupWith(host, settings, route);
  if (isCleartext(new URL(route.service.endpoint))) {
    throw new NotSetUp(
      `The key is not sent over plain HTTP. The user can ${host.howToSet("baseUrl", "<https URL>")}.`,
      {
        en: "A key is never sent over plain HTTP. Pick a service.",
        zh: "密钥不会通过明文 HTTP 发送，请选择一个模型服务。",
      },
    );
  }
  return { ...setupWith(host, settings, { ...route, service: overHttp(settings, key) }), key };
}

function asOutcome(error: unknown): never {
  if (!(error instanceof KeyHeldError)) throw error;
  throw new NotSent(error.code === "storage_unavailable" ? error.code : "not_configured", error.message, error.forUser);
}

/** The set-up without its key. Undefined where only a harness can tell the destination. */
export function knownSetup(host: Host<Settings>, settings: Settings): Setup | undefined {
  const route = routeOf(host, settings);
  return "service" in route ? setupWith(host, settings, route) : undefined;
}

/** The same, after looking for the service of a model alone. */
export async function findSetup(host: Host<Settings>, settings: Settings): Promise<Setup | undefined> {
  const route = routeOf(host, settings);
  return "among" in route ? setupWith(host, settings, await onlyOffer(host, route)) : knownSetup(host, settings);
}

/** A choice between services is the user's, since it decides who reads the request. */
async function onlyOffer(host: Host, { model, among }: { model: string; among: ModelServices }): Promise<Destination> {
  const ids = await among.offering(model);
  const service = ids.length === 1 && among.open(ids[0]!);
  if (service) return { service, model };
  const [en, zh] = ids.length > 1
    ? [`Several services list ${model} (${ids.join(", ")})`, `有多个服务提供 ${model}（${ids.join("、")}）`]
    : [`No service lists ${model}`, `没有服务的列表包含 ${model}`];
  throw new NotSetUp(`${en}. The user can ${host.howToSet("provider", "a service")}.`, {
    en: `${en}. Pick a service.`,
    zh: `${zh}，请选择模型服务。`,
  });
}

/** Throws `NotSent` while the advisor is off or not set up. */
export function routeOf(host: Host<Settings>, settings: Settings): Route {
  const { enabled, provider, baseUrl, protocol, model } = settings;
  if (!enabled) throw new NotSent("disabled", `The advisor is off. The user can ${host.howToSet("enabled", "true")}.`);
  const missing = (cause: string, key: string, value: string, forUser: Text): NotSent =>
    new NotSetUp(`${cause}. The user can ${host.howToSet(key, value)}.`, forUser);
  function withModel<T>(way: T): T & { model: string } {
    if (model) return { ...way, model };
    throw missing("The advisor has no model", "model", "<id>", {
      en: "No model is set. Pick one.",
      zh: "尚未设置模型，请选择一个。",
    });
  }

  if (provider && host.models) {
    const service = host.models.open(provider);
    if (service) return withModel({ service });
    throw missing(`There is no model service ${provider}`, "provider", "another", {
      en: `The service ${provider} no longer exists. Pick another.`,
      zh: `模型服务 ${provider} 已不存在，请另选一个。`,
    });
  }
  const namesNoOther = !baseUrl && protocol === fields.protocol.default;
  const login = host.logins?.[namesNoOther ? host.harness ?? "" : protocol];
  if (login) return withModel({ login });
  if (baseUrl) return withModel({ service: overHttp(settings), isHttp: true });

  const cause = "The advisor is not set up";
  if (host.models && model) return { among: host.models, model };
  if (host.models) {
    throw missing(cause, "provider", "a service", { en: "Pick a service and a model.", zh: "请选择模型服务和模型。" });
  }
  const logins = Object.entries(host.logins ?? {}).map(([id, { title, onlyInside }]) =>
    onlyInside ? "" : `, or set protocol to ${id} for ${title}'s own login`
  );
  throw new NotSent("not_configured", `${cause}. The user can ${host.howToSet("baseUrl", "<url>")}${logins.join("")}.`);
}

function overHttp({ protocol, baseUrl = "", anthropicWorkspace: workspace }: Settings, key?: Secret): ModelService {
  return {
    endpoint: new URL(baseUrl).href.replace(/\/+$/, ""),
    async *stream(request, signal) {
      yield* (await import("./http-model.ts")).streamOverHttp(
        { protocol, baseUrl, key: key?.value, workspace },
        request,
        signal,
      );
    },
  };
}

async function open({ title, load }: Login, model: string, host: Host, signal: AbortSignal): Promise<ModelService> {
  try {
    return await (await load())(signal, model);
  } catch (error) {
    signal.throwIfAborted();
    const instead = `To do without it, the user can unset protocol and ${host.howToSet("baseUrl", "<url>")}.`;
    throw new NotSent("not_configured", `${title}'s own login cannot be used: ${messageOf(error)}. ${instead}`);
  }
}

function setupWith(host: Host<Settings>, settings: Settings, { service, model }: Destination): Setup {
  const { approvalMode, reviewerProvider, reviewerModel } = settings;
  const reviewing = reviewerProvider ? host.models?.open(reviewerProvider) : service;
  const reviewer = approvalMode === "auto" && reviewing
    ? { service: reviewing, model: reviewerModel ?? model }
    : undefined;
  return { settings, advisor: { service, model }, reviewer };
}

export function endpointsOf({ advisor, reviewer }: Setup): string[] {
  return [advisor, reviewer].flatMap((destination) => destination?.service.endpoint ?? []);
}

export function isSameSetup(a: Setup, b: Setup): boolean {
  const describe = (setup: Setup): string => JSON.stringify([setup.settings, setup.key?.value, endpointsOf(setup)]);
  return describe(a) === describe(b);
}
