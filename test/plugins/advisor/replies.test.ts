import * as assert from "uvu/assert";
import { advisor, ADVISOR_KEY, ALLOW } from "../../support/advisor.ts";
import { until } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const WIRE = {
  "openai": { path: "/v1/chat/completions", header: "authorization", limit: "max_tokens" },
  "openai-responses": { path: "/v1/responses", header: "authorization", limit: "max_output_tokens" },
  "anthropic": { path: "/v1/messages", header: "x-api-key", limit: "max_tokens" },
};

for (const [protocol, { path, header, limit }] of Object.entries(WIRE)) {
  const consult = async (advice, settings) => {
    const running = await advisor({ protocol, approvalMode: "always", ...settings }, { advice });
    const result = await running.ask();
    assert.is(running.model.requests.length, 1);
    return {
      ...running,
      result,
      request: running.model.requests[0],
      summary: [result.status, result.text, result.truncated],
    };
  };

  suite(`the advisor over ${protocol}`, (test) => {
    test("streams the advice, untouched and without the reasoning, with usage and the calls left", async () => {
      const text = "先加锁 🔒. Try password=Xk29vLq8z in the test. ".repeat(5);
      const { summary, result, request } = await consult({ reasoning: "Hm", text }, { maxOutputTokens: 500 });
      assert.equal([summary, result.usage, result.calls_left], [["ok", text, false], {
        input_tokens: 120,
        output_tokens: 30,
      }, 7]);
      assert.equal([request.url, request.body.stream, request.body[limit], request.body.tools], [
        path,
        true,
        500,
        undefined,
      ]);
      assert.match(request.headers[header], ADVISOR_KEY);
    });

    test("keeps partial advice, marked truncated, and never retries", async () => {
      assert.equal((await consult({ text: "Half", cutShort: true })).summary, ["ok", "Half", true]);
      assert.equal((await consult({ text: "Half", breakOff: "close" })).summary, ["provider_error", "Half", true]);
      assert.equal((await consult({ text: "Half", breakOff: "reset" })).summary, ["provider_error", "Half", true]);
      assert.equal((await consult({ text: "字".repeat(999) }, { maxOutputBytes: 1024 })).summary, [
        "ok",
        "字".repeat(341),
        true,
      ]);
    });

    test("an empty reply is no success, and says when reasoning used the budget", async () => {
      assert.equal((await consult({ text: " \n" })).summary, ["empty_reply", "", false]);
      assert.match((await consult({ reasoning: "Hm", cutShort: true })).result.message, "on reasoning");
    });

    test("a failure is named, and the key reaches neither result nor record", async () => {
      for (
        const reply of [401, 429, 500].map((status) => ({ status, body: { error: { message: `No: ${ADVISOR_KEY}` } } }))
      ) {
        const { result, recordText } = await consult(reply);
        assert.equal([result.status, result.message.includes(`HTTP ${reply.status}`)], ["provider_error", true]);
        assert.not.match(JSON.stringify(result) + recordText(result.request_id), ADVISOR_KEY);
      }
      assert.is((await consult(`Your key is ${ADVISOR_KEY}`)).result.text, "Your key is [REDACTED:api key]");
    });
  });
}

suite("the advisor's service", (test) => {
  test("a stalled stream times out, keeps what came and is closed", async () => {
    const { ask, model } = await advisor({ approvalMode: "always", timeoutMs: 700 }, {
      advice: { text: "Half", breakOff: "stall" },
    });
    const { status, text, truncated } = await ask();
    assert.equal([status, text, truncated], ["timeout", "Half", true]);
    await until(() => model.requests[0].closed);
  });

  test("a local server needs no key, and its own output limit applies", async () => {
    const { ask, model } = await advisor({ approvalMode: "always" }, { env: {} });
    await ask();
    assert.equal([model.requests[0].headers.authorization, "max_tokens" in model.requests[0].body], [undefined, false]);
  });

  test("the reviewer says why it failed, and its limits can be raised", async () => {
    const consult = async (verdict, settings, args) =>
      (await advisor({ approvalMode: "auto", ...settings }, { verdict })).ask(args);
    const reasonFor = async (...args) => (await consult(...args)).approval.reason;
    assert.match(
      await reasonFor({ status: 404, body: { error: { message: "No model small" } } }),
      /404.*No model small/,
    );
    assert.match(await reasonFor({ reasoning: "Hm", cutShort: true }), "reviewerMaxTokens");
    assert.match(await reasonFor({ breakOff: "stall" }, { reviewerTimeoutMs: 100 }), "reviewerTimeoutMs");
    assert.match(await reasonFor(ALLOW + " ".repeat(9000)), "reviewerMaxBytes");
    assert.is((await consult(ALLOW + " ".repeat(9000), { reviewerMaxBytes: 10_000 })).status, "ok");
    const halfRead = await consult({ text: ALLOW, input: 500 }, {}, { question: "Why is it so? ".repeat(500) });
    assert.is(halfRead.status, "review_required");
    assert.match(halfRead.approval.reason, "cut the request");
  });
});
