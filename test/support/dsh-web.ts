// DSH's web API, in the dialect of 0.1 or of 0.2, whose address carries a token.
import { randomUUID } from "node:crypto";
import { until } from "./sandbox.ts";

const OLD = {
  history: async (post, sessionId) => (await post("session.history", { sessionId })).events,
  addWorkspace: (path) => ["workspace.create", { path }],
  create: (request) => ["session.create", request],
  prompt: (request) => ["session.prompt", request],
  fork: (sessionId) => ["session.fork", { sessionId }],
  cancel: (sessionId) => ["session.cancel", { sessionId }],
  command: (agentId, line) => ["commands/execute", { args: { agentId, line, images: [] } }],
  selectPreset: (sessionId, agentPreset) => ["agentPreset.select", { sessionId, agentPreset }],
  settings: () => ["settings.describe", {}],
  mutate: (ns, ops) => ["settings.mutate", { ns, ops }],
  storeKey: (ref, value) => ["credentials.set", { ref, value }],
};

const remote = (method, args) => [method, { args }];
const NEW = {
  async history(post, sessionId) {
    const request = { address: { kind: "session", sessionId }, maxMessages: 500 };
    const page = (throughSeq) => post(...remote("session/page", { request: { ...request, throughSeq } }));
    // A page must name its last event. The refusal of one past the end tells which that is, and spares a WebSocket.
    const refusal = await page(2 ** 30).catch((error) => error);
    const last = /past cursor (-?\d+)/.exec(refusal.message)?.[1];
    if (!last) throw refusal;
    return (await page(Number(last))).records;
  },
  addWorkspace: (path) => remote("workspace/create", { request: { path } }),
  create: (request) => remote("session/create", { request }),
  prompt: (request) => remote("session/prompt", { request: { requestId: randomUUID(), ...request } }),
  fork: (sessionId) => remote("session/fork", { request: { sessionId } }),
  cancel: (sessionId) => remote("session/cancel", { request: { sessionId } }),
  command: (agentId, line) => remote("commands/execute", { agentId, line, submittedAttachments: [] }),
  selectPreset: (agentId, agentPreset) => remote("agentPresets/select", { agentId, agentPreset }),
  settings: () => remote("settings/describe", {}),
  mutate: (ns, ops) => remote("settings/mutate", { ns, ops }),
  storeKey: (ref, value) => remote("credentials/set", { ref, value }),
};

export async function connect(url, workspace) {
  const dialect = url.includes("token=") ? NEW : OLD;
  const cookie = (await fetch(url, { redirect: "manual" })).headers.getSetCookie().map((one) => one.split(";")[0]);
  const request = (path, options) =>
    fetch(new URL(path, url), {
      ...options,
      headers: { cookie: cookie.join("; "), "content-type": "application/json" },
    });

  async function post(method, payload) {
    const body = JSON.stringify({ type: "client-request", rpcId: randomUUID(), method, payload });
    const { result } = await (await request(`/api/${method}`, { method: "POST", body })).json();
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`);
    return result.value;
  }
  const api = (name, ...args) => post(...dialect[name](...args));

  function conversation(sessionId) {
    const events = async () => (await dialect.history(post, sessionId)).map(({ event }) => event);
    const endings = async () => (await events()).filter(({ type }) => type === "turn/end");
    return {
      id: sessionId,
      events,
      /** Why each turn ended. */
      endings: async () => (await endings()).map(({ data }) => data.reason),
      /** Runs a turn, and returns why it ended. */
      async say(text) {
        const before = (await endings()).at(-1)?.seq ?? -1;
        await api("prompt", { sessionId, mode: "queue", content: [{ type: "text", text }] });
        const end = await until(async () => (await endings()).find(({ seq }) => seq > before), "the turn's end");
        return end.data.reason;
      },
      /** `{kind, text}`, or undefined when there is no such command. */
      command: async (line) => (await api("command", sessionId, line))?.result,
      fork: async () => conversation((await api("fork", sessionId)).sessionId),
      cancel: () => api("cancel", sessionId),
      selectPreset: (preset) => api("selectPreset", sessionId, preset),
    };
  }

  return {
    api,
    conversation,
    /** Calls a method that only 0.2 has. */
    remote: (method, args = {}) => post(...remote(method, args)),
    get: async (path) => await (await request(path)).text(),
    open: async (agentPreset = "standard") =>
      conversation((await api("create", { cwd: workspace, agentPreset })).sessionId),
    settings: async (ns) => (await api("settings")).namespaces.find((section) => section.ns === ns),
    /** Saves as a card does. */
    set: (ns, values) =>
      api("mutate", ns, Object.entries(values).map(([key, value]) => ({ op: "set", path: [key], value }))),
  };
}
