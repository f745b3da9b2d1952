// Everything in the browser that differs between DSH versions, told apart by feature and never by number.

import { PluginError } from "../../../lib/errors.ts";
import type { CardCall, CardReply } from "../card-calls.ts";
import type { Notice } from "../notices.ts";
import type { Context, Dsh, Locale, Named, PluginCards, Seat, Section, Service } from "./types.ts";

type Reply = { ok: true; value: unknown } | { ok: false; error: { message: string; code: string } };
type Methods<Result> = Record<string, ((...args: unknown[]) => Promise<Result>) | undefined>;

/**
 * Goes to DSH's settings service itself. The browser's stores over it changed their name in 0.1.7, and the older one
 * saves one field at a time and hides a refusal.
 */
export function connect(ctx: Context): Dsh {
  const oldApi = (): Record<string, Methods<{ result: Reply }>> | undefined =>
    ctx.get<{ api?: Record<string, Methods<{ result: Reply }>> }>("connection")?.api;

  /** Until 0.1.2 the arguments go by name to `connection.api`; from then on, in order to a `remote` service. */
  async function call<Value>(service: string, method: string, args: object = {}): Promise<Value> {
    const api = oldApi();
    const replying = api
      ? api[service]?.[method]?.(args).then(({ result }) => result)
      : ctx.get<Methods<Reply>>(`remote.${service}`)?.[method]?.(...Object.values(args));
    const reply = await replying?.catch(() => undefined) ?? noAnswer("DSH");
    if (reply.ok) return reply.value as Value;
    const { message, code } = reply.error;
    // DSH words its refusals in English only.
    throw new PluginError("refused", message, { en: message, zh: `DSH 未能完成请求（${code}），请重试。` });
  }

  /** The other end is runtime/channel.ts. */
  async function send(name: string, request: CardCall): Promise<CardReply> {
    if (oldApi()) {
      const reply = await ctx.get<{ rpc: Methods<Reply> }>("connection")?.rpc.call?.(`/${name}`, "card", request)
        .catch(() => undefined);
      return reply?.ok ? reply.value as CardReply : noAnswer(name);
    }
    const headers = { "content-type": "application/json" };
    const response = await fetch(`api/${name}/card`, { method: "POST", headers, body: JSON.stringify(request) })
      .catch(() => undefined);
    return response?.ok ? response.json() : noAnswer(name);
  }

  return {
    async section({ name, rowId }) {
      const { namespaces } = await call<{ namespaces: Section[] }>("settings", "describe");
      // Until 0.1.7 the plugin names its namespace; from then on it is the row's id.
      const section = namespaces.find(({ ns }) => ns === rowId) ?? namespaces.find(({ ns }) => ns === name);
      return section ?? noAnswer(name);
    },
    write({ ns, base, revision }, changes) {
      const ops = Object.entries(changes).map(([key, value]) =>
        // Unsetting would uncover the row's own value.
        value === undefined && base?.[key] === undefined
          ? { op: "unset", path: [key] }
          : { op: "set", path: [key], value: value ?? "" }
      );
      return call("settings", "mutate", { ns, ops, expectedRevision: revision });
    },
    async ask({ name }, method, ...[input]) {
      const { value, failure } = await send(name, { method, input });
      if (failure) throw new PluginError("refused", failure.en, failure);
      return value as never;
    },
    async presets() {
      const { presets } = await call<{ presets: Named[] }>("agentPresets", "list");
      return presets.map(({ id, name }) => ({
        id,
        // DSH translates the names of its own presets in the browser.
        get name(): string | undefined {
          const key = `preset${id.replace(/./, (first) => first.toUpperCase())}Name`;
          const translated = ctx.get<Locale>("locale")?.bind("settings.agentPreset")(key) ?? key;
          return translated === key ? name : translated;
        },
      }));
    },
    async services() {
      const [service, method] = oldApi() ? ["llm", "models"] : ["session", "modelCatalog"];
      return (await call<{ groups: Service[] }>(service, method)).groups;
    },
  };
}

function noAnswer(name: string): never {
  const en = `${name} does not answer. Check that it is running.`;
  throw new PluginError("no_answer", en, { en, zh: `${name} 没有响应，请确认它正在运行。` });
}

/** Offers the settings cards every place that some version has for them. A slot that never comes is harmless. */
export function placeSettings(
  ctx: Context,
  packageName: string,
  plugins: PluginCards[],
  place: (scope: Context, seat: Seat, plugins: PluginCards[], open: boolean) => void,
  titleOf: (plugin: PluginCards) => string,
): void {
  // From 0.1.6: the package's own page.
  place(ctx, { name: "plugins.bundle.config", key: packageName }, plugins, true);
  const tabs: { dispose(): unknown }[] = [];
  for (const plugin of plugins) {
    // Until 0.1.6: one list in Settings, by the alphabet here, or else in the order in which the scripts arrive.
    const priority = parseInt(plugin.name.replace(/^tripod|\W/g, "").padEnd(8, "0").slice(0, 8), 36);
    place(ctx, { name: "settings.plugin.item", key: plugin.name, priority }, [plugin], false);
    // A row added by hand has no package page. Older versions have this slot too, but not `configForms`.
    const tab = { name: "settings.plugins.tab", id: plugin.rowId, order: 50, label: () => titleOf(plugin) };
    tabs.push(ctx.inject(["configForms"], (scope) => place(scope, tab, [plugin], true)));
  }
  ctx.inject(["remote.pluginManager"], (scope) => {
    void scope.get<Methods<Reply>>("remote.pluginManager")?.listBundles?.().then((reply) => {
      const pages = reply.ok ? reply.value as { name: string; enabled: boolean }[] : [];
      if (pages.some(({ name, enabled }) => name === packageName && enabled)) { for (const tab of tabs) tab.dispose(); }
    }).catch(console.error);
  });
}

/** DSH 0.2 prints a package's description under its title, and again in the row that names the package itself. */
export function withoutRepeatedDescription(packageName: string): string {
  return `[data-plugin-detail="${packageName}"] [data-plugin-row$="${packageName}"] div > div > span + span{display:none}`;
}

/** DSH 0.1 has this slot in another form, and needs nothing in it, since it folds nothing away. */
export function placeUnderTurn(ctx: Context, id: string, place: (scope: Context, seat: Seat) => void): void {
  ctx.inject(["uiConversation"], (scope) => place(scope, { name: "conversation.chat.turnTail", id: `tripod-${id}` }));
}

/** DSH 0.2 renamed the preset `code` to `ptc`, and the plugin takes the one for the other. */
export function currentPresetIds(saved: string[], listed: Named[]): string[] {
  const has = (preset: string): boolean => listed.some(({ id }) => id === preset);
  return [...new Set(saved.map((id) => id === "code" && !has(id) && has("ptc") ? "ptc" : id))];
}

/** What the plugin has to say of its place in DSH. It comes inside the schema of its settings. */
export function noticesOf({ schema }: Section): Notice[] {
  return Object.values(schema?.refs ?? {}).flatMap(({ meta }) => meta?.notices ?? []);
}
