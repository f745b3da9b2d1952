import { dirname } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import plugin from "../fixture/index.ts";
import { builtOf } from "../support/downloads.ts";
import { buildFixture } from "../support/fixture.ts";
import { releaseOf, signedService } from "../support/ipollowork.ts";
import { mcpClient } from "../support/json-lines.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

suite("a new plugin", (test) => {
  test("runs on the command line, over MCP and as an iPolloWork service", async () => {
    const box = sandbox();
    const { file } = await buildFixture(box);
    await box.run(process.execPath, [file, "config", "set", "greeting", "Hi"]);
    const called = await box.run(process.execPath, [file, "call", "greeter_greet"], {
      input: '\uFEFF{"names":["Ann"]}\r\n',
    });
    assert.is(called.stdout, '{"text":"Hi, Ann"}\n');

    const client = await mcpClient(box, "greeter", { command: [process.execPath, file, "mcp"] });
    assert.equal(await client.call("greeter_greet", { names: '["Ann","Bo"]' }), { text: "Hi, Ann and Bo" });

    const archive = releaseOf([builtOf(plugin, dirname(file))])["tripod-greeter.ipollowork-plugin"];
    const service = await signedService(box, "greeter", { archive, form: { greeting: "你好" } });
    assert.equal(await service.call("greet", { names: ["Ann"] }), { text: "你好, Ann" });
    assert.match((await service.call("greet", {})).error, /^Error \(invalid_arguments\): names is required/);
  });

  test("has a value of its own for each secret, and choices with capitals", async () => {
    const box = sandbox();
    const { file } = await buildFixture(box);
    const run = (args, options) => box.run(process.execPath, [file, ...args], options);
    await run(["config", "set", "tone", "brisk"]);
    await run(["config", "set", "doorKey"], { input: "abc" });
    await run(["config", "set", "gateKey"], { input: "abcde" });
    assert.equal(JSON.parse((await run(["call", "greeter_status"])).stdout), { tone: "BRISK", lengths: [3, 5] });
    assert.equal(JSON.parse((await run(["call", "greeter_status"], { env: { GATE_KEY: "a" } })).stdout).lengths, [
      3,
      1,
    ]);
  });
});
