import { Buffer } from "node:buffer";
import * as assert from "uvu/assert";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { listen } from "../support/server.ts";
import { suite } from "../support/suite.ts";

const asking = (word) => ({ state: word, questions: { [word]: { type: "noul", instructions: `Is it ${word}?` } } });

suite("MCP server", (test) => {
  test("Jev's tools are read-only, say whether they use the network, and take under 3,000 bytes", async () => {
    const { tools } = await (await mcpClient(sandbox(), "jev")).request("tools/list");
    assert.ok(Buffer.byteLength(JSON.stringify(tools)) < 3000);
    assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
    assert.equal(tools.filter(({ annotations }) => !annotations.openWorldHint).map(({ name }) => name), ["jev_status"]);
  });

  test("the hook tool is served only when asked for", async () => {
    const { tools } = await (await mcpClient(sandbox(), "structured-output")).request("tools/list");
    assert.equal(tools.map(({ name }) => name), ["StructuredOutput"]);
  });

  test("the model is urged to ask the advisor only once it is set up", async () => {
    const box = sandbox();
    const instructions = async (
      settings,
    ) => (box.settings("advisor", settings), (await mcpClient(box, "advisor")).hello.instructions);
    const ready = { baseUrl: "http://127.0.0.1:1", model: "big" };
    assert.match(await instructions(ready), "ask_advisor");
    for (const settings of [{}, { ...ready, enabled: false }, "{broken"]) {
      assert.is(await instructions(settings), undefined);
    }
  });

  test("broken and oversized lines are refused, and the server goes on", async () => {
    const client = await mcpClient(sandbox(), "jev");
    for (const line of ["{oops", "[]", "7", '{"id":"x"}', '{"id":9,"result":5}', '{"method":"nothing"}', "\r"]) {
      client.write(line);
    }
    const refusal = await client.call("jev_evaluate", { state: "x".repeat(33 * 1024 * 1024) }).catch((error) => error);
    assert.match(refusal.message, "Send less");
    assert.equal(client.received.map(({ id, error }) => [id, error.code]).sort(), [[null, -32600], [null, -32600], [
      null,
      -32700,
    ], ["x", -32600]]);
    assert.is((await client.request("server/discover").catch((error) => error)).code, -32601);
    assert.is((await client.call("jev_status")).configured, false);
  });

  test("200 concurrent calls each get their own answer", async () => {
    const client = await mcpClient(sandbox(jevEnv(await jevServer())), "jev");
    const words = Array.from({ length: 200 }, (_, n) => `word${n}`);
    const results = await Promise.all(words.map((word) => client.call("jev_evaluate", asking(word))));
    assert.equal(results.map(({ answers }) => Object.keys(answers)[0]), words);
    assert.is(client.output.stderr, "");
  });

  test("a cancelled call stops its request and gets no response", async () => {
    const stalled = await listen(() => {});
    const client = await mcpClient(sandbox(jevEnv(stalled)), "jev");
    client.send({ id: "slow", method: "tools/call", params: { name: "jev_evaluate", arguments: asking("word") } });
    await until(() => stalled.requests.length);
    client.send({ method: "notifications/cancelled", params: { requestId: "slow" } });
    await until(() => stalled.requests[0].closed);
    await client.request("ping");
    assert.equal(client.received, []);
  });

  for (const pipe of ["stdin", "stdout"]) {
    test(`a harness that closes ${pipe} mid-call ends the server quietly`, async () => {
      const stalled = await listen(() => {});
      const client = await mcpClient(sandbox(jevEnv(stalled)), "jev");
      client.send({ id: "slow", method: "tools/call", params: { name: "jev_evaluate", arguments: asking("word") } });
      await until(() => stalled.requests.length);
      client.child[pipe].destroy();
      if (pipe === "stdout") client.send({ id: "ping", method: "ping" });
      const { code, stderr } = await client.exited;
      assert.equal([code, stderr], [0, ""]);
    });
  }
});
