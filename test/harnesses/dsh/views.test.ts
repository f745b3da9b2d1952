// The plugins' result cards, on the results that the browser tests do not bring about.
import * as assert from "uvu/assert";
import jev from "../../../src/plugins/jev/card.ts";
import { suite } from "../../support/suite.ts";

suite("result cards", (test) => {
  test("a choice is ranked even with numbers for names, a score keeps its levels, and an error is shown", () => {
    const probabilities = { 0: 0.3, 1: 0.7 };
    const answers = {
      which: { type: "choice", choice: "1", probabilities },
      risk: { type: "score", score: 0.7, probabilities },
      broken: { error: "Unusable." },
    };
    const [which, risk, broken] = jev.jev_evaluate.view({ answers }, undefined, () => {}).blocks;
    assert.equal(which.bars, [["1", 0.7], ["0", 0.3]]);
    assert.equal(risk.bars.map(([label]) => label.en), ["Level 0", "Level 1"]);
    assert.is(broken.text.en, "broken · no usable answer");
  });

  test("no pick is said in words, over the runners-up", () => {
    const next = [{ name: "grep", probability: 0.2 }];
    const { summary, blocks } = jev.jev_recommend.view({ pick: null, next, considered: 9 }, undefined, () => {});
    assert.is(summary.en, "Nothing fits");
    assert.equal(blocks[0].bars, [["grep", 0.2]]);
  });
});
