import * as assert from "uvu/assert";
import { createModels } from "../../../src/harnesses/dsh/runtime/models.ts";
import { collectReply } from "../../../src/plugins/advisor/reply.ts";
import { closedUrl, listen } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

/** DSH's `llm` service, whose every call makes `request` and ends for `reason`. */
function modelsEnding(reason, request) {
  const lists = { one: ["big", "small"], two: ["small"], broken: undefined };
  async function* stream() {
    await request?.().catch(() => {});
    yield { type: "finish", reason };
  }
  const llm = {
    listProviders: () => Object.keys(lists).map((id) => ({ id })),
    listConfigurableProviders: () => [],
    listModels: (id) => lists[id] ? Promise.resolve(lists[id].map((id) => ({ id }))) : Promise.reject(new Error("No")),
    prepareCall: (config) => ({ config, stream }),
  };
  return createModels({ get: (name) => name === "llm" ? llm : undefined }, "advisor");
}

function ask(models) {
  const [destination, limits] = [{ service: models.open("one"), model: "big" }, { timeoutMs: 60_000, maxBytes: 1024 }];
  return collectReply(destination, { system: "", prompt: "Why?" }, limits, new AbortController().signal);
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
      const { status, sent } = await ask(modelsEnding({ kind: "error", failure: { code, message } }));
      assert.equal({ status, sent }, expected, code);
    }
  });

  test("a refused connection is told from a lost one, also at the same moment", async () => {
    const [lost, refused] = [await listen((_request, response) => response.destroy()), { url: await closedUrl() }];
    const post = ({ url }) => fetch(url, { method: "POST", body: "Why?" });
    const requests = {
      lost: () => post(lost),
      refused: () => post(refused),
      lostThenRefused: () => post(lost).catch(() => post(refused)),
      refusedThenLost: () => post(refused).catch(() => post(lost)),
    };
    const sent = await Promise.all(
      Object.entries(requests).map(async ([name, request]) => {
        const models = modelsEnding({ kind: "error", failure: { code: "TRANSPORT" } }, request);
        return [name, (await ask(models)).sent];
      }),
    );
    assert.equal(Object.fromEntries(sent), {
      lost: true,
      refused: false,
      lostThenRefused: true,
      refusedThenLost: true,
    });
  });
});
