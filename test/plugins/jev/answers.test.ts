import { readFileSync } from "node:fs";
import * as assert from "uvu/assert";
import { checkAnswer } from "../../../src/plugins/jev/answers.ts";
import plugin from "../../../src/plugins/jev/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { listen, sendJson } from "../../support/server.ts";
import { testWithData } from "../../support/shared-data.ts";
import { suite } from "../../support/suite.ts";

const evenly = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`o${n}`, value]));
const choice = (count) => ({ type: "choice", criteria: evenly(count, null) });
const score = { type: "score", criteria: ["low", "mid", "high"] };
const noul = { type: "noul", instructions: "Yes?" };

async function replaying(status, response) {
  const { url } = await listen((_request, reply) => sendJson(reply, status, response));
  return inProcess(plugin, {
    settings: { provider: "custom", baseUrl: url },
    env: { JEV_CUSTOM_API_KEY: "stand-in-key" },
  });
}

suite("Jev's answers", (test) => {
  test("an answer that cannot be right is an error", () => {
    const cases = [
      [noul, undefined, "no answer"],
      [noul, { noul: 1.2 }, "0 to 1"],
      [noul, { noul: "0.5" }, "0 to 1"],
      [noul, { type: "score", noul: 0.5 }, "another type"],
      [choice(2), { choice: "toString", probabilities: { o0: 1 } }, "not offered"],
      [choice(2), { choice: "o1", probabilities: { o0: 0.51, o1: 0.49 } }, "not the most likely"],
      [choice(2), { choice: "o0", probabilities: { o0: 0.6, other: 0.4 } }, "not offered"],
      [choice(2), { choice: "o0", probabilities: { o0: 1.2, o1: -0.2 } }, "0 to 1"],
      [choice(2), { choice: "o0", probabilities: {}, confidence: 0 }, "sum to 0.00"],
      [choice(2), { choice: "o0", probabilities: { o0: 0.7, o1: 0.6 } }, "sum to 1.30"],
      [choice(2), { choice: "o0", probabilities: { o0: 1 }, confidence: 7 }, "confidence"],
      [choice(200), { choice: "o0", probabilities: evenly(200, 0) }, "sum to"],
      [score, { score: 1.2, probabilities: { 0: 0.1, 1: 0.1, 2: 0.8 } }, "contradicts"],
    ];
    for (const [question, answer, cause] of cases) assert.match(checkAnswer(question, answer).error, cause);
  });

  test("rounding and absent extras are fine", () => {
    assert.is(checkAnswer(choice(3), { choice: "o2", probabilities: evenly(3, 0.33) }).choice, "o2");
    assert.is(checkAnswer(choice(40), { choice: "o0", probabilities: { ...evenly(40, 0.02), o0: 0.18 } }).choice, "o0");
    assert.is(
      checkAnswer(score, { score: 1, probabilities: { 0: 0.33, 1: 0.33, 2: 0.33 }, confidence: null }).score,
      1,
    );
  });

  test("a bad answer leaves the others", async () => {
    const { call } = await replaying(200, { answers: { good: { noul: 0.4 } } });
    const { answers } = await call("jev_evaluate", { state: "x", questions: { good: noul, lost: noul } });
    assert.equal([answers.good, Object.keys(answers.lost)], [{ type: "noul", noul: 0.4 }, ["error"]]);
  });

  testWithData(test, "every recorded exchange replays", "jev-recorded.json", async (path) => {
    const { records, unattributed_errors: { items } } = JSON.parse(readFileSync(path, "utf8"));
    const codes = [];
    for (const { id, request, status, response } of [...records, ...items]) {
      // Where only the response was kept, it tells what was asked.
      const questions = request?.questions ?? Object.fromEntries(
        Object.entries(response.answers ?? { any: noul }).map(([id, { type, probabilities, legend }]) => [
          id,
          type === "noul" ? noul : { type, criteria: legend ? Object.values(legend) : Object.keys(probabilities) },
        ]),
      );
      const result = await (await replaying(status, response)).call("jev_evaluate", {
        state: request?.state ?? "x",
        questions,
      });
      if (status !== 200) codes.push(/\((\w+)\)/.exec(result.error)[1]);
      else if (id === "jeff-score-mismatch") assert.match(result.answers.anger.error, "contradicts");
      else {
        assert.equal([result.model, result.usage], [response.model, response.usage], id);
        for (const [name, answer] of Object.entries(response.answers)) {
          assert.is(result.answers[name][answer.type], answer[answer.type], id);
        }
      }
    }
    assert.equal(codes, [
      ...["wrong_key", "too_many_options", "not_found", "wrong_key", "too_many_options", "too_many_tokens"],
      ...[
        "too_many_options",
        "too_many_options",
        "unknown_model",
        "rejected",
        "too_many_tokens",
        "wrong_key",
        "rejected",
      ],
    ]);
  });
});
