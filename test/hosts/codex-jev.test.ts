// Jev's catalog, guidance and suggestions in real Codex.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { callPlugin, codex } from "../support/codex.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { modelServer, toolResults } from "../support/model-server.ts";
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

suite("Jev at the right moment in Codex", (test) => {
  test("picks MCP tools from a kept catalog, and suggests skills only once that is on", async () => {
    const [jev, model] = [await jevServer(), await modelServer()];
    const box = sandbox(jevEnv(jev));
    const [host, starts] = [codex(box, model), join(box.root, "starts")];
    const server = (name, args, more = "") =>
      `\n[mcp_servers.${name}]\ncommand = "node"\nargs = ${JSON.stringify(args)}\n${more}\n`;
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
});
