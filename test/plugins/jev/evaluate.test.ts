import { utimesSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import plugin from "../../../src/plugins/jev/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { JEV_KEY, jevEnv, jevServer } from "../../support/jev-server.ts";
import { suite } from "../../support/suite.ts";

const state = { ticket: "Please refund the double payment" };
const questions = {
  team: { type: "choice", instructions: "Who?", criteria: { sales: null, refund: null, none: null } },
  urgency: { type: "score", instructions: "How urgent?", criteria: ["Calm", "A payment", "A double payment"] },
  money: { type: "noul", instructions: "A refund?" },
};

async function start() {
  const jev = await jevServer();
  return { jev, ...inProcess(plugin, { env: jevEnv(jev) }) };
}

suite("jev_evaluate", (test) => {
  test("the state keeps its digits, as an object or as text", async () => {
    const { jev, text } = await start();
    const exact = '{"id":1234567890123456789,"version":1.10}';
    for (const sent of [exact, JSON.stringify(exact)]) {
      await text("jev_evaluate", `{"state":${sent},"questions":${JSON.stringify(questions)}}`);
      assert.match(jev.requests.pop().text, `"state":${exact}`);
    }
  });

  test("answers all three types in one request, probabilities from the highest and without zeros", async () => {
    const { jev, text } = await start();
    const result = await text("jev_evaluate", { state, questions });
    assert.equal(jev.requests.map(({ body }) => body), [{ model: "jev-latest", state, questions }]);
    assert.match(
      result,
      '"team":{"type":"choice","choice":"refund","probabilities":{"refund":0.89,"none":0.11},"confidence":0.83}',
    );
    assert.match(
      result,
      '"score":1.89,"probabilities":{"2":0.89,"1":0.11},"confidence":0.83,"level":"A double payment"',
    );
    assert.match(result, /"money":{"type":"noul","noul":0.92}},"usage":{"input_tokens":\d+/);
  });

  test("arguments as models send them make the same request", async () => {
    const { jev, call } = await start();
    const spellings = [
      { state, questions },
      JSON.stringify({ state, questions }),
      { state: JSON.stringify(state), questions: JSON.stringify(questions) },
      { state, questions: Object.entries(questions).map(([id, question]) => ({ id, ...question })) },
      {
        state,
        questions: {
          team: { type: "CHOICE", instructions: "Who?", criteria: ["sales", "refund", "none"] },
          urgency: { ...questions.urgency, criteria: JSON.stringify(questions.urgency.criteria) },
          money: { type: "Boolean", instructions: "A refund?", criteria: null },
        },
      },
    ];
    for (const args of spellings) await call("jev_evaluate", args);
    assert.equal(jev.requests.map(({ text }) => text), spellings.map(() => jev.requests[0].text));
  });

  test("one error names every faulty field, and nothing is sent", async () => {
    const { jev, call } = await start();
    const { error } = await call("jev_evaluate", {
      questions: {
        a: { type: "pick" },
        b: { type: "score", criteria: ["one"] },
        c: { type: "noul" },
        d: { type: "choice", criteria: ["x", "x"] },
      },
    });
    assert.match(
      error,
      /^Error \(invalid_arguments\): .*a\.type.*b\.criteria.*c\.instructions.*d\.criteria.*state is required/,
    );
    assert.is(jev.requests.length, 0);
  });

  test("input past a limit is refused unsent", async () => {
    const { jev, call } = await start();
    const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`q${n}`, questions.money]));
    assert.match((await call("jev_evaluate", { state, questions: many(65) })).error, "1 to 64 questions");
    assert.match((await call("jev_evaluate", { state: "字".repeat(90_000), questions })).error, "(request_too_large)");
    assert.match(
      (await call("jev_evaluate", { state: "[".repeat(50_000) + "]".repeat(50_000), questions })).error,
      "60 deep",
    );
    assert.is(jev.requests.length, 0);
    assert.is(Object.keys((await call("jev_evaluate", { state, questions: many(64) })).answers).length, 64);
  });

  test("ids and options such as __proto__ survive", async () => {
    const { text } = await start();
    const args =
      '{"state":"constructor","questions":{"__proto__":{"type":"choice","criteria":["__proto__","constructor"]}}}';
    assert.match(await text("jev_evaluate", args), '"answers":{"__proto__":{"type":"choice","choice":"constructor"');
  });

  test("colours, keys, ids, options' names and .env values pass the same door, and answers keep their names", async () => {
    const { jev, call, box } = await start();
    const [one, other] = ["Vr7mKq2xLp9w", "Tq8vLm3zRw5k"].map((part) => `ghp_${part.repeat(3)}`);
    box.write(".env", "DB_PASSWORD=plum-river-9");
    const { answers } = await call("jev_evaluate", {
      state: { log: `\x1b[32m${one}\x1b[0m plum-river-9`, [other]: "refund" },
      questions: { [one]: { type: "choice", instructions: "Which?", criteria: { [one]: null, [other]: "refund" } } },
    });
    assert.not.match(JSON.stringify(jev.requests[0].body), /ghp_|plum|u001b/);
    assert.ok([one, other].includes(answers[one].choice));
  });

  test("a .env file that appears in a large folder, or changes there, counts at once", async () => {
    const { jev, call, box } = await start();
    for (let n = 0; n <= 1000; n++) box.write(`data/${n}.txt`, "");
    const questions = { q: { type: "noul", instructions: "Is it?" } };
    async function sent() {
      await call("jev_evaluate", { state: "plum-river-9 pear-brook-7", questions });
      return jev.requests.at(-1).body.state.replace(/\[REDACTED.*?\]/, "*");
    }
    utimesSync(join(box.workspace, "data"), 1, 1);
    assert.is(await sent(), "plum-river-9 pear-brook-7");
    box.write("data/.env", "DB_PASSWORD=plum-river-9");
    utimesSync(join(box.workspace, "data"), 2, 2);
    assert.is(await sent(), "* pear-brook-7");
    box.write("data/.env", "DB_PASSWORD=pear-brook-7");
    assert.is(await sent(), "plum-river-9 *");
  });

  test("credentials are masked before sending, and the result says so", async () => {
    const { jev, call } = await start();
    const criteria = { password: "The user forgot it", other: "See postgres://app:Zq81kfW2x@db/app" };
    const { masked } = await call("jev_evaluate", {
      state: { password: "Xk29vLq8z", log: `sent ${JEV_KEY}` },
      questions: { topic: { type: "choice", instructions: `Token sk-${"a1B2".repeat(8)}?`, criteria } },
    });
    assert.not.match(jev.requests[0].text, /Xk29vLq8z|Zq81kfW2x|a1B2|stand-in-key/);
    assert.match(jev.requests[0].text, "The user forgot it");
    assert.match(masked, /Masked before sending.*password/);
  });
});
