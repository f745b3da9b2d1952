import process from "node:process";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { mcpClient } from "../support/json-lines.ts";
import { modelServer } from "../support/model-server.ts";
import { builtFile, sandbox, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

/** Intervals run only when the client sends `{"advance": ms}`, which the server ignores as an unknown notification. */
const FAKE_CLOCK = `import { mock } from "node:test";
  mock.timers.enable({ apis: ["setInterval"] });
  let seconds = 0;
  process.uptime = () => seconds;
  const parse = JSON.parse;
  JSON.parse = (...args) => {
    const value = parse(...args);
    for (let ms = 0; ms < value?.advance; ms += 1000) seconds++, mock.timers.tick(1000);
    return value;
  };`;

/** An advisor whose model thinks until `finish` is called. */
async function start() {
  let finish;
  const advice = new Promise((resolve) => finish = () => resolve("Advice."));
  const [box, model] = [sandbox(), await modelServer([], { big: () => advice })];
  box.settings("advisor", { baseUrl: model.url, model: "big", approvalMode: "always" });
  const clock = pathToFileURL(box.write("clock.mjs", FAKE_CLOCK)).href;
  const client = await mcpClient(box, "advisor", {
    command: [process.execPath, "--import", clock, builtFile("advisor"), "mcp"],
  });
  return {
    box,
    client,
    finish,
    async ask(_meta, id) {
      const result = client.call("ask_advisor", { question: "Why?" }, _meta, id).catch(() => {});
      await until(() => model.requests.length > 0);
      return { result };
    },
    /** What the server sends while so many seconds pass. */
    async during(seconds) {
      client.send({ advance: seconds * 1000 });
      await client.request("ping");
      return client.received.splice(0).map(({ method, params }) => [method, params]);
    },
  };
}

const progress = (progressToken, progress) => ["notifications/progress", { progressToken, progress }];

suite("MCP progress", (test) => {
  test("each call with a token hears every 10 s until it is answered", async () => {
    const { ask, during, finish } = await start();
    const calls = [await ask({ progressToken: 0 }), await ask({ progressToken: "b" })];
    await ask();
    assert.equal(await during(9), []);
    assert.equal(await during(1), [progress(0, 10), progress("b", 10)]);
    assert.equal(await during(10), [progress(0, 20), progress("b", 20)]);
    finish();
    for (const { result } of calls) assert.is((await result).text, "Advice.");
    assert.equal(await during(30), []);
  });

  test("a call with a malformed token is refused, not left waiting", async () => {
    const { client, during } = await start();
    for (const progressToken of [null, {}, 1.5]) {
      const { code, message } = await client.call("ask_advisor", {}, { progressToken }).catch((error) => error);
      assert.equal([code, message.includes("progressToken")], [-32600, true]);
    }
    assert.equal(await during(30), []);
  });

  test("advice that comes after the client has timed out is recorded, and not sent to it", async () => {
    const { ask, during, client, finish, box } = await start();
    await ask({ progressToken: "a" }, "slow");
    const reason = "McpError: MCP error -32001: Request timed out";
    client.send({ method: "notifications/cancelled", params: { requestId: "slow", reason } });
    assert.equal(await during(30), []);
    finish();
    await until(async () => (await box.cli("advisor", ["log"])).stdout.includes("1 answered"));
    assert.equal(await during(30), []);
  });

  test("Codex's cancelling is its time limit at five minutes, and an interrupt before or after", async () => {
    for (const [seconds, status] of [[200, "cancelled"], [300, "ok"], [400, "cancelled"]]) {
      const { ask, during, client, finish, box } = await start();
      await ask({ threadId: "thread" }, "slow");
      await during(seconds);
      client.send({ method: "notifications/cancelled", params: { requestId: "slow", reason: "cancelled" } });
      await during(0);
      finish();
      const logged = async () => JSON.parse((await box.cli("advisor", ["log", "--json"])).stdout).consultations[0];
      assert.is((await until(() => logged().then((one) => one.status !== "waiting" && one))).status, status);
    }
  });

  test("a cancelled call hears no more", async () => {
    const { ask, during, client } = await start();
    await ask({ progressToken: "a" }, "slow");
    assert.equal(await during(10), [progress("a", 10)]);
    client.send({ method: "notifications/cancelled", params: { requestId: "slow" } });
    assert.equal(await during(30), []);
  });
});
