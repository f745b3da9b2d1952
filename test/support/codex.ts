// Real Codex in a sandbox, through `exec` or its app-server, talking to a scripted model.
import { cpSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { HOSTS } from "./hosts.ts";
import { rpcClient } from "./json-lines.ts";
import { callTool } from "./model-server.ts";
import { until } from "./sandbox.ts";
import { ROOT } from "../../.ci/setup.mjs";

/** A reply that calls a plugin's tool, under the name that Codex gives its server. */
export const callPlugin = (id, name, args) =>
  callTool(name, args, { namespace: `mcp__tripod_${id.replaceAll("-", "_")}` });

export function codex(box, model) {
  const home = join(box.home, "codex home");
  Object.assign(box.env, { CODEX_HOME: home, PATH: [join(HOSTS, "node_modules/.bin"), box.env.PATH].join(delimiter) });
  // Whatever Codex means for another host ends at the stand-in.
  box.env.HTTPS_PROXY = model.url;
  const config = `model = "scripted"
model_provider = "stand_in"
check_for_update_on_startup = false
analytics.enabled = false
features.apps = false
features.remote_plugin = false

[model_providers.stand_in]
name = "Stand-in"
base_url = "${model.url}/v1"
wire_api = "responses"
`;
  box.write("config.toml", config, home);

  async function run(args, options) {
    const result = await box.run("codex", args, options);
    if (result.code !== 0 && !options?.mayFail) throw new Error(`codex ${args.join(" ")}: ${result.stderr}`);
    return result;
  }

  return {
    home,
    run,
    exec: (prompt, env, flags = []) => run(["exec", "--skip-git-repo-check", ...flags, prompt], { env, mayFail: true }),
    appServer: (options) => appServer(box, options),
    /** Installs built folders, by plugin id, from a marketplace of their own. */
    async install(ids, dist = join(ROOT, "dist")) {
      const market = join(box.root, "market");
      const plugins = ids.map((id) => ({ name: `tripod-${id}`, source: { source: "local", path: `./${id}` } }));
      for (const id of ids) {
        cpSync(join(dist, id), join(market, id), { recursive: true });
        // Codex would wait only a second for the server, which a busy machine can miss.
        const manifest = JSON.parse(readFileSync(join(market, id, ".mcp.json"), "utf8"));
        manifest.mcpServers[`tripod-${id}`].required = true;
        box.write(".mcp.json", manifest, join(market, id));
      }
      box.write(".agents/plugins/marketplace.json", { name: "test", plugins }, market);
      await run(["plugin", "marketplace", "add", market]);
      for (const { name } of plugins) await run(["plugin", "add", `${name}@test`]);
    },
    async trustHooks() {
      const server = await appServer(box);
      const { data: [{ hooks }] } = await server.request("hooks/list", { cwds: [box.workspace] });
      const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
      await server.request("config/batchWrite", {
        edits: [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }],
      });
      await server.close();
    },
  };
}

async function appServer(box, { elicit } = {}) {
  const client = rpcClient(box.start("codex", ["app-server"]), elicit && (({ params }) => elicit(params)));
  await client.request("initialize", { clientInfo: { name: "test", version: "1" } });
  client.send({ method: "initialized" });

  /** `method` may also be `thread/resume` or `thread/fork`. */
  async function open(method = "thread/start", params = {}) {
    const { thread: { id } } = await client.request(method, {
      cwd: box.workspace,
      approvalPolicy: "on-request",
      ...params,
    });
    /** Runs a turn, and returns the notifications that it raised. */
    async function say(text) {
      const from = client.received.length;
      await client.request("turn/start", { threadId: id, input: [{ type: "text", text }] });
      const isEnd = ({ method, params }) => method === "turn/completed" && params.threadId === id;
      await until(() => client.received.slice(from).some(isEnd), "the turn's end");
      return client.received.slice(from);
    }
    return { id, say };
  }
  return { ...client, open, close: () => (client.child.stdin.end(), client.exited) };
}
