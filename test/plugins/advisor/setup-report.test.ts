// What the advisor says of a set-up among a harness's own services.
import * as assert from "uvu/assert";
import { causeOf } from "../../../src/core/causes.ts";
import { createHost } from "../../../src/core/create-host.ts";
import { createModels } from "../../../src/harnesses/dsh/runtime/models.ts";
import { currentSetup } from "../../../src/plugins/advisor/destination.ts";
import advisor from "../../../src/plugins/advisor/index.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const LISTS = { open: ["big", "small"], strict: ["small", "own"] };

/** `strict` refuses a model that it does not list, as DSH's adapters for other vendors do. */
function hostWith(settings, code = "AUTH") {
  const llm = {
    listProviders: () => Object.keys(LISTS).map((id) => ({ id })),
    listConfigurableProviders: () => [],
    listModels: (id) => Promise.resolve(LISTS[id].map((id) => ({ id }))),
    resolveModelInfo: (id, model) =>
      id === "strict" && !LISTS.strict.includes(model) ? Promise.reject(new Error("Unknown")) : Promise.resolve({}),
    prepareCall: (config) => ({
      config,
      stream: () => [{ type: "finish", reason: { kind: "error", failure: { code, message: "" } } }],
    }),
  };
  const { root } = sandbox();
  return createHost(advisor, {
    stored: () => settings,
    place: () => "the card",
    variable: () => undefined,
    secretSources: () => [],
    dataDir: () => root,
    models: createModels({ get: (name) => name === "llm" ? llm : undefined }, "advisor"),
  });
}

suite("the advisor's report of its set-up", (test) => {
  test("names what cannot work or is doubtful, in both languages", async () => {
    const cases = [
      [{}, "fault: Pick a service and a model."],
      [{ enabled: false }, "off: The advisor is off"],
      [{ model: "small" }, "fault: Several services list small (open, strict)"],
      [{ model: "other" }, "fault: No service lists other"],
      [{ provider: "strict", model: "big" }, "fault: strict has no model big"],
      [{ provider: "open", model: "own" }, "doubt: own is a model of strict"],
      [{ model: "big", reasoningEffort: "high" }, "fault: big has no reasoning effort “high”. Leave it empty."],
      [{ model: "big", approvalMode: "auto", reviewerProvider: "gone" }, "fault: The reviewer's service gone"],
      [{ model: "big", approvalMode: "auto", reviewerProvider: "strict" }, "fault: strict has no model big"],
    ];
    for (const [settings, expected] of cases) {
      const { level, text } = (await advisor.describeSetup(hostWith(settings))).find(({ level }) => level);
      assert.match(`${level}: ${text.en}`, expected);
      assert.match(text.zh, /\p{sc=Han}/u);
    }
  });

  test("a model alone goes to the one service that lists it, and another one's suspends the mode", async () => {
    const settings = { provider: "open", model: "big", approvalMode: "always" };
    const host = hostWith(settings);
    advisor.onSettingChosen("approvalMode", host);
    delete settings.provider;
    assert.is((await currentSetup(host, new AbortController().signal)).advisor.service.endpoint, "open");
    assert.is(await advisor.suspension(host), undefined);
    settings.model = "own";
    assert.match((await advisor.suspension(host)).text.en, "allow it for strict");
  });

  test("a failed test keeps its cause", async () => {
    const causes = { AUTH: "拒绝了 API 密钥", QUOTA: "余额不足", TRANSPORT: "无法连接", NOVEL: "DSH 报告 NOVEL" };
    for (const [code, zh] of Object.entries(causes)) {
      const checking = advisor.checkOnline(hostWith({ model: "big" }, code), new AbortController().signal);
      assert.match((await checking.catch(causeOf)).zh, zh);
    }
  });
});
