import * as assert from "uvu/assert";
import cards from "../../../src/plugins/jev/card.ts";
import plugin from "../../../src/plugins/jev/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { jevEnv, jevServer } from "../../support/jev-server.ts";
import { suite } from "../../support/suite.ts";

async function viewOf(tool, args) {
  const { call } = inProcess(plugin, { env: jevEnv(await jevServer()) });
  return cards[tool].view(await call(tool, args), args, () => {});
}

suite("Jev's cards", (test) => {
  test("a score has its question and whole scale, and a yes-or-no leads with the answer", async () => {
    const questions = JSON.stringify([
      { id: "size", type: "score", instructions: "How big?", criteria: ["Mouse", "Zebra", "Whale"] },
      { id: "wet", type: "noul", instructions: "Does it swim?" },
    ]);
    const { summary, blocks: [score, noul] } = await viewOf("jev_evaluate", { state: "zebra", questions });
    assert.equal(summary, { en: "size: Zebra, wet: No", zh: "size: Zebra, wet: 否" });
    assert.equal({ title: score.title, bars: score.bars }, {
      title: "How big?",
      bars: [["0 Mouse", 0], ["1 Zebra", 1], ["2 Whale", 0]],
    });
    assert.equal({ title: noul.title.en, share: noul.bars[0][1], note: noul.note }, {
      title: "No",
      share: 0.92,
      note: "Does it swim?",
    });
  });

  test("failed answers, certainty and what was ruled out are shown", () => {
    const { summary, failed } = cards.jev_evaluate.view(
      {
        answers: { a: { error: "x" }, b: { type: "noul", noul: 1 } },
      },
      undefined,
      () => {},
    );
    assert.equal({ summary: summary.en, failed }, { summary: "1 of 2 answers failed", failed: true });
    const view = cards.jev_recommend.view(
      {
        pick: null,
        probability: 0.9,
        next: [{ name: "a", probability: 0.8, ruledOut: "x", fit: 0.1 }],
      },
      undefined,
      () => {},
    );
    assert.is(view.summary.en, "Nothing fits (90%)");
    assert.match(JSON.stringify(view.blocks), /a is ruled out.*only 10% likely/);
  });

  test("status, the check and a ranking have cards", async () => {
    assert.is((await viewOf("jev_status", {})).summary.en, "Set up, not tested");
    assert.match((await viewOf("jev_check_connection", {})).summary.en, /Answered in \d+ ms/);
    assert.equal((await viewOf("jev_rank", { question: "zebra", items: ["A horse", "A zebra"] })).blocks[0].bars, [[
      "A zebra",
      0.92,
    ], ["A horse", 0.08]]);
  });
});
