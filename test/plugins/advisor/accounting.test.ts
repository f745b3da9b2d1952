import { once } from "node:events";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { log } from "../../../src/plugins/advisor/log.ts";
import { prune } from "../../../src/plugins/advisor/prune.ts";
import { advisor } from "../../support/advisor.ts";
import { modelServer } from "../../support/model-server.ts";
import { listen, sendJson } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

const DAY_MS = 86_400_000;
const HOURLY = { conversation: { id: "any", named: false } };

suite("what a consultation spends and says", (test) => {
  test("a refused connection spends nothing, and a service's error spends a call", async () => {
    const { ask, model } = await advisor({ approvalMode: "always", maxCalls: 2 }, {
      advice: { status: 500, body: {} },
    });
    assert.is((await ask()).calls_left, 1);
    await once(model.server.close(), "close");
    for (let n = 0; n < 8; n++) {
      const result = await ask();
      assert.equal([result.status, result.calls_left, result.sent], ["provider_error", 1, false]);
    }
  });

  test("a clock that is set back a day does not lock the hourly budget", async () => {
    const { ask, host } = await advisor({ approvalMode: "always", maxCalls: 1 }, HOURLY);
    assert.equal([(await ask()).status, (await ask()).status], ["ok", "budget_exhausted"]);
    const tomorrow = new Date(Date.now() + DAY_MS);
    utimesSync(join(host.dataDir(), "budget/hourly/1"), tomorrow, tomorrow);
    assert.equal([(await ask()).status, (await ask()).status], ["ok", "budget_exhausted"]);
  });

  test("once the reviewer has the text, no message says that nothing was sent", async () => {
    for (const [reviewFallback, answer] of [["skip"], ["ask"], ["ask", "deny"], ["ask", "declined"]]) {
      const { ask } = await advisor({ approvalMode: "auto", reviewFallback }, { verdict: "Sure!", answer });
      assert.match(
        (await ask()).message,
        /^The request did go to the reviewer\. As for the advisor: .*nothing was sent/i,
      );
      assert.not.match((await ask({ question: "Mail ann.lee@gmail.com?" })).message, "did go to");
    }
  });

  test("a held key is an outcome", async () => {
    const { ask, settings } = await advisor({ approvalMode: "always" });
    await ask();
    settings.baseUrl = (await modelServer()).url;
    const { status, message } = await ask();
    assert.equal([status, message.includes(`not sent to ${settings.baseUrl}`)], ["not_configured", true]);
  });

  test("a model alone goes to the one service that lists it, and never to one of several", async () => {
    const lists = { a: ["big", "both"], b: ["both"] };
    const models = {
      offering: (model) => Promise.resolve(Object.keys(lists).filter((id) => lists[id].includes(model))),
      open: (id) => ({ endpoint: id, stream: () => [{ type: "text", text: id }, { type: "end", cutShort: false }] }),
    };
    const { ask, settings } = await advisor({ baseUrl: "" }, { models, answer: "send" });
    assert.is((await ask()).text, "a");
    for (
      const [model, message] of [["both", /Several.*\(a, b\).*set provider/], ["other", /No service.*set provider/]]
    ) {
      settings.model = model;
      assert.match((await ask()).message, message);
    }
  });

  test("the model is told of an edit", async () => {
    const answers = ["edit", "send", "send"];
    const editor = { choose: () => 0, rewrite: () => "How?" };
    const { ask } = await advisor({}, { answer: () => answers.shift(), editor });
    assert.equal([(await ask()).edited, (await ask()).edited], [['The user rewrote Question as "How?"'], undefined]);
  });
});

suite("log and prune", (test) => {
  test("reported costs are listed, and added up for each service alone", async () => {
    const costs = [0.1, 0.2, undefined, 5];
    const { url } = await listen((_request, response) =>
      sendJson(response, 200, {
        choices: [{ message: { content: "Advice." }, finish_reason: "stop" }],
        usage: { prompt_tokens: 7, completion_tokens: 3, cost: costs.shift() },
      })
    );
    const { ask, host } = await advisor({ baseUrl: url, approvalMode: "always" });
    for (let n = 0; n < 3; n++) await ask();
    const table = log(undefined, {}, [host.dataDir()]);
    for (const cost of ["0.1", "0.2", "-"]) assert.match(table, new RegExp(` 7 +3 +${cost} `));
    assert.match(table, `21 tokens in and 9 out.\nCost reported by ${url}: 0.3`);

    const other = await advisor({ baseUrl: `${url}/yuan`, approvalMode: "always" });
    await other.ask();
    const { totals } = JSON.parse(log(undefined, { json: true }, [host.dataDir(), other.host.dataDir()]));
    assert.equal(totals.cost_by_endpoint, { [url]: 0.3, [`${url}/yuan`]: 5 });
  });

  test("an open prompt is waiting, and is not pruned", async () => {
    let seen;
    const { ask, host } = await advisor({}, {
      answer() {
        const dirs = [host.dataDir()];
        const [{ request_id }] = JSON.parse(log(undefined, { json: true }, dirs)).consultations;
        seen = [prune("0", dirs), JSON.parse(log(request_id, { json: true }, dirs)).status];
        return "send";
      },
    });
    await ask();
    assert.equal(seen, ["Deleted 0 records older than 0 days.", "waiting"]);
  });

  test("only the newest 50 are opened, unless --since or --all asks for more", async () => {
    const { ask, host } = await advisor({ approvalMode: "always" });
    const dirs = [host.dataDir()];
    const pathOf = (id) => join(host.dataDir(), "records", `${id}.json`);
    const record = JSON.parse(readFileSync(pathOf((await ask()).request_id), "utf8"));
    for (let days = 1; days <= 60; days++) {
      const [path, created] = [pathOf(String(days).padStart(16, "0")), new Date(Date.now() - days * DAY_MS + 60_000)];
      writeFileSync(path, days === 60 ? "torn" : JSON.stringify({ ...record, created }));
      utimesSync(path, created, created);
    }
    function counts(options) {
      const { consultations, older, unreadable } = JSON.parse(log(undefined, { json: true, ...options }, dirs));
      return [consultations.length, older, unreadable.length];
    }
    assert.equal([{}, { since: "7d" }, { all: true }].map(counts), [[50, 11, 0], [8, 0, 0], [60, 0, 1]]);
    assert.match(prune("30", dirs), /^Deleted 29 records.*\nKept, since it cannot be read/);
  });
});
