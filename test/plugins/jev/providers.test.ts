import * as assert from "uvu/assert";
import plugin from "../../../src/plugins/jev/index.ts";
import { Pace } from "../../../src/plugins/jev/pace.ts";
import { inProcess } from "../../support/in-process.ts";
import { jevEnv, jevServer } from "../../support/jev-server.ts";
import { listen, sendJson } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

const questions = {
  team: { type: "choice", criteria: ["refund", "none"] },
  size: { type: "score", criteria: ["small", null, "refund"] },
  money: { type: "noul", criteria: { true: "A refund" } },
};

async function laya(options) {
  const jev = await jevServer({ laya: true, key: null, ...options });
  return { jev, ...inProcess(plugin, { settings: { provider: "custom", baseUrl: jev.url } }) };
}

suite("Jev's providers", (test) => {
  test("each is sent instructions, both sides of a noul and no null level; Jev's confidence is preferred", async () => {
    const { jev, call } = await laya();
    const { answers, truncated } = await call("jev_evaluate", { state: "A refund", questions });
    assert.equal({ confidence: answers.team.confidence, truncated }, { confidence: 0.78, truncated: undefined });
    assert.equal(jev.requests[0].body.questions.money.criteria, { true: "A refund", false: "Otherwise" });
  });

  test("Laya's cut input, confused options and caps are told", async () => {
    const { call } = await laya();
    const choice = (count) => ({
      team: { type: "choice", criteria: Array.from({ length: count }, (_, n) => `${"long ".repeat(12)}${n}`) },
    });
    const evaluate = (state, questions) => call("jev_evaluate", { state, questions });
    assert.match((await evaluate("word ".repeat(4000), questions)).truncated, /dropped 3587 of 4083 tokens/);
    assert.match((await evaluate("x", choice(31))).answers.team.error, "only 1 of 31 were distinct");
    assert.match((await evaluate("x", choice(101))).error, /too_many_options.*at most 100/);
    assert.match((await evaluate("x ".repeat(30_000), questions)).error, "at most 50000 characters");
    const candidates = choice(31).team.criteria.map((name) => ({ name }));
    const { pick, undecided } = await call("jev_recommend", { task: "long", candidates });
    assert.is(pick, null);
    assert.match(undecided, "distinct");
  });

  test("a question that Laya cuts in silence is told, and an item that long is not ranked", async () => {
    const [long, short] = ["A refund is due. ".repeat(60), "A refund is due. ".repeat(20)];
    const hosted = inProcess(plugin, { env: jevEnv(await jevServer()) });
    const { call } = await laya();
    const isTold = async (question, ask = call) =>
      "truncated" in await ask("jev_evaluate", { state: "x", questions: { question } });
    assert.equal({
      short: await isTold({ type: "noul", instructions: short }),
      long: await isTold({ type: "noul", instructions: long }),
      longOption: await isTold({ type: "choice", criteria: { refund: short, none: null } }),
      hosted: await isTold({ type: "noul", instructions: long }, hosted.call),
    }, { short: false, long: true, longOption: true, hosted: false });
    const { ranking, unranked } = await call("jev_rank", { question: "A refund?", items: [long, short] });
    assert.equal({ ranked: ranking.map(({ name }) => name), unranked: unranked.first }, {
      ranked: ["1"],
      unranked: ["0: it is too long for this server"],
    });
  });

  test("2,000 candidates get past a server that admits only a few requests at once", async () => {
    const candidates = Array.from({ length: 2000 }, (_, n) => ({ name: `s${n}`, description: `topic${n}` }));
    const { call } = await laya({ atOnce: 3, retryAfter: "0.05", delayMs: () => 5 });
    assert.is((await call("jev_recommend", { task: "topic1777", candidates })).pick, "s1777");
  });

  test("a whole endpoint is used as given, and half an emoji is not sent", async () => {
    const jev = await jevServer();
    const { call } = inProcess(plugin, { env: jevEnv({ url: `${jev.url}/api/alpha/decisions` }) });
    const { answers } = await call("jev_evaluate", {
      state: { "k\ud83d": "a\ud83d" },
      questions: { "q\udc00": questions.money },
    });
    assert.equal(Object.keys(answers["q\udc00"]), ["type", "noul"]);
    assert.is(jev.requests[0].url, "/api/alpha/decisions");
    assert.not.match(jev.requests[0].text, "\\ud");
  });

  test("only OpenRouter's answers may lack probabilities, and none are made up", async () => {
    const answers = {
      team: { choice: "refund" },
      size: { score: 1.2 },
      pick: { choice: "option:a" },
      fit0: { noul: 0.9 },
    };
    const server = await listen((_, response) => sendJson(response, 200, { answers }));
    const on = (provider) =>
      inProcess(plugin, { settings: { provider, baseUrl: server.url }, env: { OPENROUTER_API_KEY: "or-key" } });
    const args = {
      state: "x",
      questions: { team: questions.team, size: { type: "score", criteria: ["a", "b", "c"] } },
    };
    assert.equal((await on("openrouter").call("jev_evaluate", args)).answers, {
      team: { type: "choice", choice: "refund" },
      size: { type: "score", score: 1.2, level: "b" },
    });
    const { pick, probability } = await on("openrouter").call("jev_recommend", {
      task: "x",
      candidates: [{ name: "a" }],
    });
    assert.equal({ pick, probability }, { pick: "a", probability: undefined });
    assert.match((await on("custom").call("jev_evaluate", args)).answers.team.error, "probabilities are missing");
  });

  test("a minute's requests go at once, and the next one waits without using up its deadline", async () => {
    const [pace, stop] = [new Pace(30), new AbortController()];
    let sent = 0;
    const send = (backoff, signal) => backoff.wait(signal).then(() => ++sent);
    await Promise.all(Array.from({ length: 30 }, () => pace.run(stop.signal, 1000, send)));
    setTimeout(() => stop.abort("stopped"), 30);
    const outcome = await pace.run(stop.signal, 1, send).catch((reason) => reason);
    assert.equal({ sent, outcome }, { sent: 30, outcome: "stopped" });
  });
});
