// What the files of release 0.1.0 store, opened by today's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { modelServer } from "../support/model-server.ts";
import { HAS_RELEASE, released } from "../support/released.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

function releasedPlugin(box, id) {
  const file = join(released(box), "dist", id, `${id}.mjs`);
  async function run(args, input) {
    const { code, stdout, stderr } = await box.run(process.execPath, [file, ...args], { input });
    assert.is(code, 0, stderr);
    return stdout;
  }
  async function configure(settings, key) {
    for (const [name, value] of Object.entries(settings)) await run(["config", "set", name, String(value)]);
    await run(["config", "set", "apiKey"], key);
  }
  return { file, run, configure };
}

suite("what 0.1.0's own files stored", (test) => {
  if (!HAS_RELEASE) return console.log(`Skipped "what 0.1.0's own files stored": this clone lacks its commit.`);

  test("Jev's address and key still reach the service, and the file is not rewritten", async () => {
    const [box, jev] = [sandbox(), await jevServer()];
    await releasedPlugin(box, "jev").configure({ provider: "custom", baseUrl: jev.url }, JEV_KEY);
    const stored = () => readFileSync(join(box.home, ".tripod/jev.json"), "utf8");
    const before = stored();
    const { code, stderr } = await box.cli("jev", ["call", "jev_check_connection"]);
    assert.is(code, 0, stderr);
    assert.is(jev.requests.at(-1).headers.authorization, `Bearer ${JEV_KEY}`);
    assert.is(stored(), before);
  });

  test("the advisor's settings, key, record and pin hold, and the pin allows no other address", async () => {
    const [box, key] = [sandbox(), "stand-in-key-0123456789"];
    const [model, other] = [await modelServer([], { big: "Add the index first." }), await modelServer()];
    const settings = { baseUrl: `${model.url}/v1`, model: "big", maxCalls: 5, approvalMode: "always" };
    const old = releasedPlugin(box, "advisor");
    await old.configure(settings, key);
    const asking = (question) => ["call", "ask_advisor", JSON.stringify({ question })];
    const { request_id: id } = JSON.parse(await old.run(asking("Is the migration safe?")));

    assert.match((await box.cli("advisor", ["log"])).stdout, id);
    assert.match((await box.cli("advisor", ["log", id])).stdout, /Is the migration safe\?[^]*Add the index first\./);
    assert.is((await box.cli("advisor", ["config", "get", "maxCalls"])).stdout, "5\n");
    assert.match((await box.cli("advisor", asking("And the rollback?"))).stdout, "Add the index first.");
    assert.equal(model.to("big").map(({ headers }) => headers.authorization), [`Bearer ${key}`, `Bearer ${key}`]);

    // With no key, the pin alone stands in the way.
    box.settings("advisor", { ...settings, baseUrl: `${other.url}/v1` });
    assert.not.match((await box.cli("advisor", asking("And now?"))).stdout, "Done.");
    assert.is(other.requests.length, 0);
  });

  test("a conversation's saved schema still binds its answer", async () => {
    const [box, id] = [sandbox(), "structured-output"];
    const meta = { threadId: "thread-1" };
    async function prompted(file, prompt) {
      const client = await mcpClient(box, id, { command: [process.execPath, file, "mcp", "--hooks"] });
      const input = { hook_event_name: "UserPromptSubmit", session_id: meta.threadId, cwd: box.workspace, prompt };
      await client.call("hook", input, meta);
      return client;
    }
    const schema = { type: "object", properties: { größe: { type: "integer" } }, required: ["größe"] };
    await (await prompted(releasedPlugin(box, id).file, `$json-schema ${JSON.stringify(schema)}`)).stop();

    const client = await prompted(builtFile(id), "Measure it");
    assert.match((await client.call("StructuredOutput", { output: { größe: "large" } }, meta)).error, /größe.*integer/);
    assert.not.ok((await client.call("StructuredOutput", { output: { größe: 3 } }, meta)).error);
  });
});
