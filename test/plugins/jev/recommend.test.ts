import * as assert from "uvu/assert";
import plugin from "../../../src/plugins/jev/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { jevEnv, jevServer } from "../../support/jev-server.ts";
import { listen, sendJson } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

const skills = (count, filler = "") =>
  Array.from(
    { length: count },
    (_, n) => ({ kind: "skill", name: `s${n}`, description: `Handles topic${n} ${filler}` }),
  );

async function start(catalog, serverOptions) {
  const jev = await jevServer(serverOptions);
  const { call } = inProcess(plugin, { env: jevEnv(jev), catalog: catalog && (() => Promise.resolve(catalog)) });
  return { jev, recommend: (args) => call("jev_recommend", args) };
}

suite("jev_recommend", (test) => {
  test("ranks everything with a none option, then judges the best on their bodies", async () => {
    const catalog = skills(100).map((skill) => ({ ...skill, body: () => Promise.resolve(`Body of ${skill.name}`) }));
    const { jev, recommend } = await start([...catalog, {
      kind: "tool",
      name: "jev_evaluate",
      description: "topic42",
    }]);
    const { pick, kind, considered, usage } = await recommend({ task: "About topic42" });
    assert.equal([pick, kind, considered], ["s42", "skill", 100]);
    const [first, second] = jev.requests.map(({ body }) => body.questions.pick.criteria);
    assert.equal([jev.requests.length, Object.keys(first).length, "none" in first, "none" in second], [
      2,
      101,
      true,
      true,
    ]);
    assert.match(second["skill:s42"], "Body of s42");
    assert.ok(usage.input_tokens > 1000);
  });

  test("picks null when nothing fits", async () => {
    for (const count of [3, 100]) {
      assert.is((await (await start(skills(count))).recommend({ task: "Bake bread" })).pick, null);
    }
  });

  test("says when it is close, and names skills that are needed as well", async () => {
    const { pick, close, also, next } = await (await start(skills(20))).recommend({ task: "Both topic3 and topic7" });
    assert.equal([[pick, ...also].sort(), close, next[0].name], [["s3", "s7"], true, also[0]]);
  });

  test("candidates add to the catalog, and kinds narrows both", async () => {
    const { recommend } = await start(skills(3));
    const candidates = [{ name: "reviewer", kind: "agent", description: "Reviews topic1 patches" }, { name: "s2" }];
    assert.equal(Object.values(await recommend({ task: "topic1 patches", candidates })).slice(0, 2), [
      "reviewer",
      "agent",
    ]);
    const { pick, considered } = await recommend({ task: "topic1 patches", candidates, kinds: "SKILL" });
    assert.equal([pick, considered], ["s1", 3]);
  });

  test("with neither, the error says what to pass", async () => {
    assert.match((await (await start()).recommend({ task: "x" })).error, /\(no_candidates\).*Pass candidates/);
  });

  test("awkward names stay distinct", async () => {
    const { recommend } = await start();
    const names = [["none"], ["__proto__"], ["10"], ["9"], ["twin", "tool"], ["twin", "skill"], ["tool:twin"]];
    const candidates = names.map(([name, kind], n) => ({ name, kind, description: `topic${n}` }));
    for (const [n, [name, kind]] of names.entries()) {
      const result = await recommend({ task: `topic${n}`, candidates });
      assert.equal([result.pick, result.kind, result.considered], [name, kind, names.length]);
    }
  });

  test("2,000 candidates fit the option and token limits, in English or Chinese", async () => {
    for (const filler of ["", "处理文档和表格".repeat(60)]) {
      const { pick, considered } = await (await start()).recommend({
        task: "topic1777",
        candidates: skills(2000, filler),
      });
      assert.equal([pick, considered], ["s1777", 2000]);
    }
  });

  test("a server with a lower option cap gets smaller chunks", async () => {
    assert.is((await (await start(skills(200), { maxOptions: 26 })).recommend({ task: "topic150" })).pick, "s150");
  });

  test("a secret in a candidate's name is masked, and the pick keeps that name", async () => {
    const name = `ghp_${"Vr7mKq2xLp9w".repeat(3)}`;
    const { jev, recommend } = await start([...skills(9), { kind: "skill", name, description: "Handles invoices" }]);
    assert.is((await recommend({ task: "invoices" })).pick, name);
    assert.not.match(JSON.stringify(jev.requests.map(({ body }) => body)), "ghp_");
  });

  test("secrets in the task and the descriptions are masked", async () => {
    const { jev, recommend } = await start(skills(9, "DB_PASSWORD=Zq81kfW2x"));
    assert.match((await recommend({ task: "topic1 with mysql -uroot -pXk29vLq8z" })).masked, "password");
    assert.not.match(jev.requests.map(({ text }) => text).join(), /Zq81kfW2x|Xk29vLq8z/);
  });

  test("a verdict marks what was ruled out, is close only among the rest, and says how sure a null is", async () => {
    async function verdict([a, b, none], [fitA, fitB]) {
      const probabilities = { "skill:s0": a, "skill:s1": b, none };
      const choice = Object.keys(probabilities).find((label) => probabilities[label] === Math.max(a, b, none));
      const answers = { pick: { choice, probabilities }, fit0: { noul: fitA }, fit1: { noul: fitB } };
      const server = await listen((_, response) => sendJson(response, 200, { answers }));
      const { pick, probability, close, next } = await inProcess(plugin, { env: jevEnv(server) }).call(
        "jev_recommend",
        { task: "x", candidates: skills(2) },
      );
      return {
        pick,
        probability,
        close: !!close,
        ruledOut: next.filter((one) => one.ruledOut).map(({ name, fit }) => [name, fit]),
      };
    }
    assert.equal(await verdict([0.9, 0.08, 0.02], [0.1, 0.8]), {
      pick: "s1",
      probability: 0.08,
      close: false,
      ruledOut: [["s0", 0.1]],
    });
    assert.equal(await verdict([0.5, 0.45, 0.05], [0.8, 0.8]), {
      pick: "s0",
      probability: 0.5,
      close: true,
      ruledOut: [],
    });
    assert.equal(await verdict([0.45, 0, 0.55], [0.8, 0.1]), {
      pick: null,
      probability: 0.55,
      close: true,
      ruledOut: [],
    });
    assert.equal(await verdict([0.95, 0, 0.05], [0.2, 0.1]), {
      pick: null,
      probability: 0.8,
      close: false,
      ruledOut: [["s0", 0.2]],
    });
    const { pick, probability } = await (await start(skills(600))).recommend({ task: "Bake bread" });
    assert.equal({ pick, probability }, { pick: null, probability: 1 });
  });

  test("a winner that does not fit on its own is no pick, and a wrong answer is an error", async () => {
    const pick = { choice: "skill:s0", probabilities: { "skill:s0": 0.9, none: 0.1 } };
    const replies = [{ pick, fit0: { noul: 0.1 } }, { pick: { ...pick, choice: "none" }, fit0: { noul: 0.9 } }];
    const server = await listen((_, response) => sendJson(response, 200, { answers: replies.shift() }));
    const recommend = () =>
      inProcess(plugin, { env: jevEnv(server) }).call("jev_recommend", { task: "x", candidates: skills(1) });
    assert.is((await recommend()).pick, null);
    assert.match((await recommend()).error, "(bad_answer)");
  });
});
