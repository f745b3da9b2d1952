// Jev's catalog, guidance and suggestions in real Codex.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { callPlugin, codex } from "../support/codex.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const JIRA = `import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
appendFileSync(process.argv[2], "x");
const inputSchema = { type: "object" };
const results = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "j", version: "1" } },
  "tools/list": { tools: [{ name: "create-issue", description: "Create a Jira ticket", inputSchema }] },
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: "Unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}`;

const server = (name, args, more = "") =>
  `\n[mcp_servers.${name}]\ncommand = "node"\nargs = ${JSON.stringify(args)}\n${more}\n`;

suite("Jev at the right moment in Codex", (test) => {
  test("picks MCP tools from a kept catalog, and suggests skills only once that is on", async () => {
    const [jev, model] = [await jevServer(), await modelServer()];
    const box = sandbox(jevEnv(jev));
    const [host, starts] = [codex(box, model), join(box.root, "starts")];
    appendFileSync(
      join(host.home, "config.toml"),
      server("my-jira", [box.write("jira.mjs", JIRA, box.root), starts], "required = true") +
        server("broken", ["-e", ""]) + server("off", [], "enabled = false"),
    );
    const skill = (name, description) =>
      box.write(`.agents/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\nBody`);
    skill("pdf", "Fills zebra forms");
    await host.install(["jev"]);
    const own = async (...args) => (await box.run(process.execPath, [builtFile("jev"), ...args])).stdout;
    assert.not.match(await own("doctor"), "hooks");
    await own("config", "set", "suggest", "true", "--for", "codex");
    assert.match(await own("doctor"), "Codex does not run its hooks");
    await own("config", "unset", "suggest", "--for", "codex");
    await host.trustHooks();
    assert.match(await own("doctor"), "While suggest is off its hook only delays");

    const thread = await (await host.appServer()).open();
    await thread.say("Fill in the zebra forms");
    assert.is(jev.requests.length, 0);
    assert.match(model.requests[0].text, "ask jev_recommend which");
    assert.match(model.requests[0].text, /"mcp__my_jira".*"create_issue"/);

    async function pick(task) {
      model.script.push(callPlugin("jev", "jev_recommend", { task }));
      await thread.say("Go");
      return JSON.parse(toolResults(model.requests.at(-1)).at(-1).replace(/^[^{]*/, "")).pick;
    }
    assert.is(await pick("Create a Jira ticket"), "mcp__my_jira__create_issue");
    assert.equal(
      Object.keys(jev.requests[0].body.questions.pick.criteria).filter((label) => label.startsWith("tool:")).sort(),
      ["tool:mcp__broken", "tool:mcp__my_jira__create_issue"],
    );
    const started = readFileSync(starts, "utf8");
    skill("sketch", "Draws giraffes");
    assert.is(await pick("giraffes"), "sketch");
    assert.is(readFileSync(starts, "utf8"), started);

    await own("config", "set", "suggest", "true", "--for", "codex");
    await thread.say("Fill in the zebra forms");
    assert.match(model.requests.at(-1).text, /relevant to this request: \\"pdf\\"/);
  });

  test("added by hand, both guide by Codex's settings, and a project's server starts only as Codex's own does", async () => {
    const [jev, model] = [await jevServer({ key: "" }), await modelServer()];
    const box = sandbox();
    const [host, starts] = [codex(box, model), join(box.root, "starts")];
    const config = join(host.home, "config.toml");
    for (const id of ["jev", "advisor"]) {
      appendFileSync(
        config,
        server(id, [builtFile(id), "mcp"], 'required = true\nenv_vars = ["CODEX_HOME", "HTTPS_PROXY"]'),
      );
    }
    box.settings("advisor", { model: "big" });
    for (const pair of [["provider", "custom"], ["baseUrl", jev.url]]) {
      await box.cli("jev", ["config", "set", ...pair, "--for", "codex"]);
    }
    box.write("jira.mjs", JIRA);
    box.write(".codex/config.toml", server("jira", ["jira.mjs", starts]));
    const app = await host.appServer();
    async function toolsSeenBy({ say }) {
      const from = jev.requests.length;
      model.script.push(callTool("jev_recommend", { task: "A ticket", kinds: ["tool"] }, { namespace: "mcp__jev" }));
      await say("Go");
      return Object.keys(jev.requests[from].body.questions.pick.criteria).filter((label) => /jira|late/.test(label));
    }

    assert.equal(await toolsSeenBy(await app.open("thread/start", { sandbox: "read-only" })), []);
    assert.not(existsSync(starts), "an untrusted project's server ran");
    assert.match(model.requests[0].text, "ask jev_recommend which");
    assert.match(model.requests[0].text, "Call ask_advisor for a stronger model");
    assert.match((await box.cli("advisor", ["doctor"])).stdout, /five minutes\. Add tool_timeout_sec = 7200/);

    appendFileSync(config, `\n[projects.${JSON.stringify(box.workspace)}]\ntrust_level = "trusted"\n`);
    const [thread, before] = [await app.open(), model.requests.length];
    assert.equal(await toolsSeenBy(thread), ["tool:mcp__jira__create_issue"]);
    assert.is(model.requests.length, before + 2);

    box.write(".codex/config.toml", server("late", ["jira.mjs", `${starts}-late`]));
    assert.equal(await toolsSeenBy(thread), ["tool:mcp__late"]);
    assert.not(existsSync(`${starts}-late`), "a server that Codex does not run was started");
  });
});
