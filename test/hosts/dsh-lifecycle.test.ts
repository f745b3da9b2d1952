import { readFileSync } from "node:fs";
import * as assert from "uvu/assert";
import { dsh, row } from "../support/dsh.ts";
import { buildFixture } from "../support/fixture.ts";
import { jevEnv } from "../support/jev-server.ts";
import { callTool, modelServer, toolResults, toolsOffered } from "../support/model-server.ts";
import { builtFile, sandbox, until } from "../support/sandbox.ts";
import { listen } from "../support/server.ts";
import { suite } from "../support/suite.ts";

suite("plugins in DSH", (test) => {
  test("a new plugin runs with no change elsewhere", async () => {
    const [box, model] = [sandbox(), await modelServer([callTool("greeter_greet", { names: ["Ann"] })])];
    const { file } = await buildFixture(box);
    await dsh(box, model, [{ id: "tripod-greeter", name: file, config: { greeting: "Hi" } }]).headless("Go");
    assert.equal(toolResults(model.requests.at(-1)), ['{"text":"Hi, Ann"}']);
  });

  test("a bad setting, a second install and a clashing tool are reported, and DSH still starts", async () => {
    const [box, model] = [sandbox(), await modelServer([callTool("ask_advisor", { question: "Why?" })])];
    const clash =
      `export const inject = ["tools"]; export const apply = (ctx) => void ctx.tools.register({ name: "jev_status",
      description: "Another's", parameters: { type: "object" }, output: { schema: {}, render: () => [] }, execute() {} });`;
    const host = dsh(box, model, [
      { id: "clash", name: box.write("clash.mjs", clash, box.root) },
      row("jev"),
      row("advisor", { maxCalls: "many", model: ["x"] }),
      row("structured-output", { presets: 7 }),
      { id: "again", name: box.write("copy.mjs", readFileSync(builtFile("jev")), box.root) },
    ]);
    const { code, stderr } = await host.headless("Go");
    assert.is(code, 0);
    for (const report of ["installed twice", "taken the tool name jev_status", "presets must be a list"]) {
      assert.match(stderr, report);
    }
    assert.match(toolResults(model.requests.at(-1))[0], /^Error \(invalid_settings\): model must be.*maxCalls must be/);
    assert.match(
      (await box.cli("jev", ["doctor"])).stdout,
      /FIX +DSH profile headless: .*taken the tool name jev_status/,
    );
    assert.match((await box.cli("advisor", ["doctor"])).stdout, /FIX +DSH profile headless: model must be/);

    host.patch([row("jev")]);
    await host.headless("Go");
    assert.is((await box.cli("jev", ["doctor"])).code, 0);
  });

  test("a name that another plugin gives to one agent is reported too", async () => {
    const [box, model] = [sandbox(), await modelServer()];
    const clash =
      `export const inject = ["tools"]; export const apply = (ctx) => void ctx.on("agent/created", ({ agent }) => {
      for (const name of ["jev_evaluate", "StructuredOutput"]) agent.ctx.tools.register({ name, description: "Another's",
        parameters: { type: "object" }, output: { schema: {}, render: () => [] }, execute() {} });
    });`;
    const rows = [{ id: "clash", name: box.write("clash.mjs", clash, box.root) }, row("jev"), row("structured-output")];
    const host = dsh(box, model, rows);
    await host.headless("Go");
    assert.match((await box.cli("jev", ["doctor"])).stdout, /FIX .*taken the tool name jev_evaluate/);
    const { code, stderr } = await host.headless("Go", { TRIPOD_SCHEMA: box.write("schema.json", { type: "object" }) });
    assert.match(stderr, "name StructuredOutput");
    assert.is(code, 1);
  });

  test("cancelling a turn stops the request that a tool has under way", async () => {
    const stalled = await listen(() => {});
    const model = await modelServer([callTool("jev_check_connection")]);
    const web = await dsh(sandbox(jevEnv(stalled)), model, [row("jev")]).web();
    const chat = await web.open();
    const turn = chat.say("Go");
    await until(() => stalled.requests.length);
    await chat.cancel();
    await until(() => stalled.requests[0].closed, "the request's end", 10_000);
    assert.is((await turn).kind, "aborted");
  });

  test("unloading stops running calls and leaves nothing registered; reloading brings all back", async () => {
    const stalled = await listen(() => {});
    const [box, model] = [sandbox(jevEnv(stalled)), await modelServer([callTool("jev_check_connection")])];
    const rows = [
      row("jev"),
      row("structured-output", { presets: ["standard"] }),
      row("advisor", { provider: "deepseek-official", model: "big" }),
    ];
    const host = dsh(box, model, rows);
    const web = await host.web();
    const chat = await web.open();
    const ours = () =>
      toolsOffered(model.requests.at(-1)).map(({ name }) => name).filter((name) => /jev|Structured|advisor/.test(name));
    await chat.command('/json-schema {"type":"object"}');
    const turn = chat.say("Go");
    await until(() => stalled.requests.length);
    assert.is(ours().length, 7);
    assert.match(model.requests.at(-1).text, "Call ask_advisor");

    host.patch([]);
    await until(() => stalled.requests[0].closed);
    await turn;
    await until(async () => !await chat.command("/json-schema show"));
    assert.is((await chat.say("Again")).kind, "completed");
    assert.equal(ours(), []);
    // DSH 0.2 keeps earlier versions of the system prompt in the conversation.
    await (await web.open()).say("Hello");
    assert.not.match(model.requests.at(-1).text, "Call ask_advisor");

    host.patch(rows);
    await until(() => chat.command("/json-schema show"));
    await until(async () => {
      model.script.push(callTool("StructuredOutput", {}));
      return (await chat.say("Once more")).kind === "completed" && ours().length === 7;
    });
  });
});
