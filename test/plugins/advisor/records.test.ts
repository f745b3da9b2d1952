import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { advisor } from "../../support/advisor.ts";
import { mcpClient } from "../../support/json-lines.ts";
import { modelServer } from "../../support/model-server.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const count = (results, status) => results.filter((result) => result.status === status).length;

suite("the advisor's records", (test) => {
  test("a private record is on disk before sending, and then holds the decision, the result and the usage", async () => {
    let before;
    const advice = () => (before = readdirSync(folder).map((name) =>
      JSON.parse(running.recordText(name.slice(0, -5))).stage
    ),
      "Advice.");
    const running = await advisor({}, { answer: "send", advice });
    const folder = join(running.host.dataDir(), "records");
    const result = await running.ask();
    const record = JSON.parse(running.recordText(result.request_id));
    assert.equal([before, record.version, record.text, record.result], [["sending"], 1, running.sent()[0], result]);
    assert.equal(result.approval, { mode: "manual", by: "person" });
    if (process.platform !== "win32") {
      assert.is(
        statSync(join(folder, `${result.request_id}.json`)).mode & 0o777,
        0o600,
      );
    }
  });

  test("personal data is on record only if it was sent", async () => {
    const isRecorded = async (answer) => {
      const { ask, recordText } = await advisor({}, { answer });
      const { request_id, status } = await ask({ question: "Why can ann@corp.test not log in?" });
      return { status, hasAddress: recordText(request_id).includes("ann@") };
    };
    assert.equal(await isRecorded("send"), { status: "ok", hasAddress: true });
    assert.equal(await isRecorded("deny"), { status: "denied", hasAddress: false });
  });

  test("a record and a pin of format 1 open", async () => {
    const { ask, sent, box, model } = await advisor({ approvalMode: "always" });
    const result = { status: "ok", text: "Use a lock.", request_id: "0123456789abcdef", truncated: false };
    box.write("data/pin.json", { version: 1, mode: "always", endpoints: [model.url] }, box.root);
    box.write(`data/records/${result.request_id}.json`, {
      version: 1,
      created: "2027-01-01T00:00:00.000Z",
      conversation: "79b2a602ceb42ef0",
      arguments: "0000000000000000",
      stage: "done",
      endpoint: model.url,
      text: "First?",
      result,
    }, box.root);
    assert.is((await ask({ follow_up: result.request_id })).approval.by, "policy");
    assert.match(sent()[0], /First\?[^]*Use a lock/);
  });

  test("if it cannot be written, nobody is asked and nothing is sent", async () => {
    for (const blocked of ["data", "data/records"]) {
      const { ask, box, model, prompts } = await advisor({ approvalMode: "auto" }, { answer: "send" });
      box.write(blocked, "a file in the folder's place", box.root);
      assert.equal([(await ask()).status, model.requests, prompts], ["storage_unavailable", [], []]);
    }
  });

  test("a call repeated under its id is sent once, and the id serves no other request", async () => {
    const { ask, sent } = await advisor({ approvalMode: "always" });
    const [first, second] = await Promise.all([ask({}, { callId: "c" }), ask({}, { callId: "c" })]);
    assert.equal([second, await ask({}, { callId: "c" })], [first, first]);
    assert.equal([(await ask({ question: "Other?" }, { callId: "c" })).status, sent().length], ["conflict", 1]);
  });

  test("maxCalls holds under concurrent calls, and nobody is asked past it; a refusal spends nothing", async () => {
    const answers = ["deny"];
    const { ask, sent, prompts } = await advisor({ maxCalls: 3 }, { answer: () => answers.shift() ?? "send" });
    const results = await Promise.all(Array.from({ length: 200 }, () => ask()));
    assert.equal([count(results, "ok"), count(results, "budget_exhausted"), sent().length, prompts.length], [
      3,
      196,
      3,
      4,
    ]);
    assert.is((await ask({}, { conversation: { id: "other", named: true } })).calls_left, 2);
  });

  test("with no conversation it holds for a rolling hour, across processes, and log shows the calls", async () => {
    const [box, model] = [sandbox(), await modelServer([], { big: "Use a \u001b[2Jlock." })];
    box.settings("advisor", { baseUrl: model.url, model: "big", approvalMode: "always", maxCalls: 3 });
    const clients = await Promise.all([1, 2, 3].map(() => mcpClient(box, "advisor")));
    // The same MCP request ids in each process, which must not count as repeats.
    const results = await Promise.all(
      clients.flatMap(({ call }) => [1, 2].map(() => call("ask_advisor", { question: "Why?" }))),
    );
    assert.equal([count(results, "ok"), model.requests.length], [3, 3]);

    const askOnce = () => box.cli("advisor", ["call", "ask_advisor", '{"question":"Later?"}']);
    assert.is((await askOnce()).code, 1);
    const longAgo = new Date(Date.now() - 3_601_000);
    utimesSync(join(box.home, ".tripod/advisor/budget/hourly/1"), longAgo, longAgo);
    const { status, request_id, calls_left } = JSON.parse((await askOnce()).stdout);
    assert.equal([status, calls_left], ["ok", 0]);

    assert.match(
      (await box.cli("advisor", ["log"])).stdout,
      new RegExp(`${request_id} +ok +always +policy +big +120 +30 +- .*Later`),
    );
    assert.match((await box.cli("advisor", ["log", request_id])).stdout, /Later\?[^]*Use a \\u\{1b\}\[2Jlock/);
  });
});
