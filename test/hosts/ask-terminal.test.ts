import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { ADVISOR_KEY } from "../support/advisor.ts";
import { lastMessage, modelServer } from "../support/model-server.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { builtFile, sandbox, until } from "../support/sandbox.ts";
import { listen } from "../support/server.ts";
import { suite } from "../support/suite.ts";
import { atTerminal, terminal } from "../support/terminal.ts";

async function start(url, settings) {
  const box = sandbox({ ADVISOR_API_KEY: ADVISOR_KEY });
  box.settings("advisor", { baseUrl: url, model: "big", ...settings });
  const open = await terminal(box);
  return { box, ask: (line) => open(line, process.execPath, builtFile("advisor"), "ask") };
}

suite("ask at a terminal", (test) => {
  atTerminal(test, "shows life, streams without the key, and keeps what came before Ctrl-C", async () => {
    let stream;
    const server = await listen((_request, response) => stream = response.writeHead(200));
    const write = (delta) => stream.write(`data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`);
    const { box, ask } = await start(server.url);
    const { shows, press } = await ask('"$@" Why?');
    assert.match(await shows(/\[y\/N\]/), new RegExp(`│ Why\\?[^]*To: ${server.url}`));
    assert.match((await box.cli("advisor", ["log"])).stdout, / waiting +manual /);
    assert.is(server.requests.length, 0);

    await press("y", "Enter");
    await shows(/Waiting for big… \d+ s/);
    await until(() => stream);
    write({ reasoning_content: "Hm" });
    await shows(/big is thinking… \d+ s/);
    write({ content: `Rotate\u001b[2J ${ADVISOR_KEY.slice(0, 12)}` });
    assert.not.match(await shows(/Rotate\\u\{1b\}\[2J/), /advisor-stand|thinking/);
    write({ content: `${ADVISOR_KEY.slice(12)} today.` });
    await shows(/\[REDACTED:api key\] today\./);

    await press("C-c");
    const screen = await shows(/exit 1/);
    assert.equal([screen.split("today.").length, /Cancelled after sending/.test(screen)], [2, true]);
    assert.match((await box.cli("advisor", ["log"])).stdout, / cancelled +manual +person /);
  });

  atTerminal(test, "only a typed yes approves, and it is outside the budget", async () => {
    const model = await modelServer([], { big: "Advice." });
    const { box, ask } = await start(model.url, { maxCalls: 1 });
    async function answer(line, ...keys) {
      const { shows, press } = await ask(line);
      await shows(/\[y\/N\]/);
      await press(...keys);
      return await shows(/exit \d/);
    }
    assert.match(await (await ask('echo y | "$@" Why?')).shows(/exit 1/), "review_required");
    assert.match(await answer('"$@" Why?', "Enter"), /denied[^]*exit 1/);
    assert.match(await answer('"$@" Why?', "C-c"), /Cancelled before sending[^]*exit 1/);
    assert.is(model.requests.length, 0);
    assert.match(await answer('"$@" First? | tr A a', "y", "Enter"), /^advice\.$/m);

    box.settings("advisor", { baseUrl: model.url, model: "big", maxCalls: 1, approvalMode: "always" });
    assert.is((await box.cli("advisor", ["ask", "Second?"])).stdout, "Advice.\n");
    assert.match((await box.cli("advisor", ["ask", "Too many?"])).stderr, "budget_exhausted");
    assert.match(await answer('"$@" Third?', "y", "Enter"), /this hour are spent[^]*^Advice\.$[^]*exit 0/m);
    assert.equal(model.requests.map((request) => /\w+\?/.exec(lastMessage(request))[0]), [
      "First?",
      "Second?",
      "Third?",
    ]);
  });
});

suite("a key at a terminal", (test) => {
  atTerminal(test, "is not shown, and Ctrl-C saves nothing, on each runtime", async () => {
    const box = sandbox();
    const open = await terminal(box);
    async function type(runtime, ...keys) {
      const { shows, press } = await open('"$@" config set apiKey', ...runtime, builtFile("advisor"));
      await shows(/hidden/);
      await press(...keys);
      return await shows(/exit \d/);
    }
    for (const [n, runtime] of Object.values(RUNTIMES).entries()) {
      assert.not.match(await type(runtime, `typed-${n}`, "Enter"), /typed|exit 1/);
      assert.match(await type(runtime, "half", "C-c"), /Error \(cancelled\)[^]*exit 1/);
      assert.is(JSON.parse(readFileSync(join(box.home, ".tripod/advisor.json"), "utf8")).apiKey, `typed-${n}`);
    }
  });
});
