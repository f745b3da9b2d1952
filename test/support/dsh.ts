// Real DSH in a sandbox, headless or as the web app, talking to a scripted model.
import { randomUUID } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { builtFile, until } from "./sandbox.ts";
import { DSH_NODE, DSH_PACKAGE, ROOT } from "./setup.mjs";

const PACKAGE = realpathSync(join(DSH_PACKAGE, "node_modules/@deepseek-ai/dsh"));
export const DSH_BIN = join(PACKAGE, JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8")).bin.dsh);

/** The patch row that drops a built file in. */
export const row = (id, config) => ({ id: `tripod-${id}`, name: builtFile(id), ...(config && { config }) });

export function dsh(box, model, rows = []) {
  const home = join(box.home, ".dsh");
  Object.assign(box.env, {
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: "1",
    DEEPSEEK_API_KEY: "stand-in",
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_SEARCH_BASE_URL: model.url,
    PATH: [dirname(DSH_NODE), join(ROOT, "node_modules/.bin"), box.env.PATH].join(delimiter),
  });
  /** Replaces the rows; a running DSH takes that in live. JSON is YAML too. */
  const patch = (rows) =>
    box.write("cordis.patch.yml", [{ id: "session-title-llm", disabled: true }, { insert: rows }], home);
  patch(rows);
  const run = (args, options) => box.run(DSH_NODE, [DSH_BIN, ...args], options);
  return {
    home,
    patch,
    run,
    headless: (task, env) => run(["--profile", "headless", task], { env }),
    web: (env) => web(box, env),
  };
}

async function web(box, env) {
  const started = box.start(DSH_NODE, [DSH_BIN, "web", "--no-open", "--port", "0"], { env });
  const [url] = await until(() => {
    if (started.child.exitCode !== null) throw new Error(`DSH exited: ${started.output.stderr}`);
    return /http:\/\/127\.0\.0\.1:\d+\S*/.exec(started.output.stdout);
  }, "DSH's address");

  async function api(method, payload) {
    const body = JSON.stringify({ type: "client-request", rpcId: randomUUID(), method, payload });
    const response = await fetch(new URL(`/api/${method}`, url), {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    const { result } = await response.json();
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`);
    return result.value;
  }

  function conversation(sessionId) {
    const events = async () => (await api("session.history", { sessionId })).events.map(({ event }) => event);
    const endings = async () => (await events()).filter(({ type }) => type === "turn/end");
    return {
      id: sessionId,
      events,
      /** Runs a turn, and returns why it ended. */
      async say(text) {
        const before = (await endings()).at(-1)?.seq ?? -1;
        await api("session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text }] });
        return (await until(async () => (await endings()).find(({ seq }) => seq > before), "the turn's end")).data
          .reason;
      },
      /** `{kind, text}`, or undefined when there is no such command. */
      command: async (line) =>
        (await api("commands/execute", { args: { agentId: sessionId, line, images: [] } }))?.result,
      fork: async () => conversation((await api("session.fork", { sessionId })).sessionId),
    };
  }

  const open = async (agentPreset = "standard") =>
    conversation((await api("session.create", { cwd: box.workspace, agentPreset })).sessionId);
  return { ...started, url, api, open, conversation };
}
