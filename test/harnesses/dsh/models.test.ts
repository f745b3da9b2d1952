import * as assert from "uvu/assert";
import { createModels } from "../../../src/harnesses/dsh/runtime/models.ts";
import { collectReply } from "../../../src/plugins/advisor/reply.ts";
import { suite } from "../../support/suite.ts";

/** DSH's `llm` service, whose every call ends for `reason`. */
function modelsEnding(reason) {
  const lists = { one: ["big", "small"], two: ["small"], broken: undefined };
  const llm = {
    listProviders: () => Object.keys(lists).map((id) => ({ id })),
    listConfigurableProviders: () => [],
    listModels: (id) => lists[id] ? Promise.resolve(lists[id].map((id) => ({ id }))) : Promise.reject(new Error("No")),
    prepareCall: (config) => ({ config, stream: () => [{ type: "finish", reason }] }),
  };
  return createModels({ get: (name) => name === "llm" ? llm : undefined }, "advisor");
}

suite("DSH's model services", (test) => {
  test("are found by a model's id, past one that cannot list its models", async () => {
    const { offering } = modelsEnding();
    assert.equal(await Promise.all(["big", "small", "other"].map(offering)), [["one"], ["one", "two"], []]);
  });

  test("a refusal, a failure and a request that never left are told apart", async () => {
    const cases = [
      ["CONTENT_FILTER", "model stopped: content_filter", { status: "refused", sent: true }],
      ["MALFORMED_RESPONSE", "DeepSeek Messages stream: unsupported stop reason refusal", {
        status: "refused",
        sent: true,
      }],
      ["TRANSPORT", "DeepSeek Messages transport failed", { status: "provider_error", sent: true }],
      ["MISSING_CREDENTIAL", "", { status: "provider_error", sent: false }],
    ];
    for (const [code, message, expected] of cases) {
      const destination = {
        service: modelsEnding({ kind: "error", failure: { code, message } }).open("one"),
        model: "big",
      };
      const limits = { timeoutMs: 60_000, maxBytes: 1024 };
      const { status, sent } = await collectReply(
        destination,
        { system: "", prompt: "Why?" },
        limits,
        new AbortController().signal,
      );
      assert.equal({ status, sent }, expected, code);
    }
  });
});
