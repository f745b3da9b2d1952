// The result cards, a command's replies and the approval prompt in Chromium, against real `dsh web`.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { addByHand, browserSuite, installed, picture, visit } from "../support/browser.ts";
import { CODE_PRESET, IS_OLD, withPrograms } from "../support/dsh.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, lastMessage, modelServer, toolResults } from "../support/model-server.ts";
import { builtFile, until } from "../support/sandbox.ts";

const SETTINGS = {
  "advisor": { provider: "deepseek-official", model: "deepseek-v4-pro" },
  "structured-output": { presets: ["standard"], maxAttempts: 2 },
};
const SCHEMA = '{"type":"object","properties":{"verdict":{"type":"string"}},"required":["verdict"]}';
const BROKEN = '{"type":"object","properties":{"verdict":{"type":"string"}} "required":["verdict"]}';
const CODE = "const client = new Client({ clock });\nclock.advance(5_000);";
const ADVICE = [
  "**Freeze the clock** instead of raising the timeout.",
  "",
  "1. The retry reads the time twice, so a slow runner can cross the deadline between the reads.",
  "2. Pass a `Clock` into the client, and advance it by hand in the test.",
  "",
  "```ts",
  CODE,
  "```",
].join("\n");
const EVALUATION = {
  state: "The flaky test fails on a network timeout during retry.",
  questions: {
    cause: { type: "choice", criteria: { network: "A network timeout", ordering: "The retry order", none: "Other" } },
    worth_retrying: { type: "noul", instructions: "Will a retry help?" },
  },
};
const markup = (url) => `<img src="${url}/a.png"> ![b](${url}/b.png) [c](${url}) <b>bold</b>`;

/** The last card with that text that is in view without unfolding anything. */
const kept = (ui, hasText) => (IS_OLD ? ui.results : ui.page.locator(".tp-tail > *")).filter({ hasText }).last();

async function opened(card) {
  if (await card.getAttribute("open") === null) await card.locator("summary").first().click();
  return card;
}

async function copied({ page }, within) {
  await within.getByRole("button", { name: "Copy", exact: true }).last().click();
  await within.getByText("Copied").last().waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Has the model ask the advisor, and returns the prompt. */
async function ask(ui, model, request) {
  model.script.push(callTool("ask_advisor", request));
  await ui.send("Ask the advisor.");
  await ui.page.locator(".tp-prompt pre").waitFor();
  return ui.page.locator(".tp-prompt");
}

const idle = (ui) => ui.page.getByRole("button", { name: /^(Send message|发送消息)$/ }).waitFor();

async function setsSchema(ui, model) {
  const dock = ui.page.locator(".tp-dock");
  const draft = () => ui.composer.evaluate((box) => box.value ?? box.textContent);
  await ui.send(`/json-schema ${BROKEN}`);
  const error = dock.getByRole("alert").locator("div");
  assert.match(await error.innerText(), /^(?!Error).*line 1,? column 61/s);
  assert.ok(await error.evaluate((one) => one.scrollWidth <= one.clientWidth && one.scrollHeight <= one.clientHeight));
  await until(async () => !await draft());
  await ui.press("Edit", dock);
  await until(async () => await draft() === `/json-schema ${BROKEN}`);
  await ui.send(`/json-schema ${SCHEMA}`);
  await dock.getByText("The schema is set").waitFor();
  // DSH's New Session reuses a blank conversation.
  await ui.page.reload();
  await ui.page.getByRole("button", { name: /^New session$/i }).last().click();
  await dock.getByText("Schema in force").click();
  assert.equal(JSON.parse(await dock.locator("pre").innerText()), JSON.parse(SCHEMA));
  await dock.getByText("Schema in force").click();
  await picture(dock.locator("xpath=ancestor::*[.//*[@role='textbox']][1]"), "schema");

  const short = '{"verdict":"flaky","files":["src/retry.ts"],"confidence":0.90}';
  model.script.push(callTool("StructuredOutput", { verdict: [] }), callTool("StructuredOutput", short));
  await ui.send("Triage the failure.");
  const accepted = kept(ui, "Fits the schema");
  await picture(accepted, "answer");
  assert.is(await copied(ui, accepted), JSON.stringify(JSON.parse(short), null, 2).replace("0.9", "0.90"));
  assert.match(await ui.results.first().locator("summary").first().textContent(), "did not fit the schema");
  await idle(ui);
  assert.not.match(await dock.innerText(), "The schema is set");

  const long = `{\n  "verdict": "${"long ".repeat(30_000)}",\n  "id": 12345678901234567890\n}`;
  model.script.push(callTool("StructuredOutput", long));
  await ui.send("At length.");
  assert.is(await copied(ui, kept(ui, "long long")), long);
  await idle(ui);
  await ui.send("And now in prose.");
  await ui.page.getByText(/no answer fitted the schema in 2 attempts.*raise "Attempts per turn"\./s).waitFor();
  await ui.press("Clear", dock);
  await dock.waitFor({ state: "hidden" });
  await ui.page.getByText("The schema is cleared.").waitFor();
}

async function editsAndSends(ui, model) {
  const sent = () => model.to("deepseek-v4-pro").map(lastMessage);
  const prompt = await ask(ui, model, { question: "Why does the retry test time out?", goal: "Ship on Friday" });
  await ui.page.getByText("waiting for your approval").waitFor();
  await picture(prompt, "approval");
  await ui.press("Edit first");
  await prompt.getByText("Drop the goal").waitFor();
  await ui.press("Rewrite the question");
  assert.is(await prompt.locator("textarea").inputValue(), "Why does the retry test time out?");
  await prompt.locator("textarea").fill("Why is it flaky?");
  await ui.press("Use this text");
  await ui.press("Edit first");
  await ui.press("Drop the goal");
  assert.is(await prompt.locator("pre").innerText(), "## Question\n```\nWhy is it flaky?\n```");
  assert.equal(sent(), []);
  await ui.press("Send", prompt);
  const card = await opened(kept(ui, "Sent to deepseek-v4-pro with your edits · advice received"));
  assert.match(await card.innerText(), /Ask me every time, decided by you.*120 in, 30 out.*Request\s+\w{16}/s);
  assert.equal(await card.locator("strong, li > code").allInnerTexts(), ["Freeze the clock", "Clock"]);
  assert.match(await card.locator("pre").first().evaluate((code) => getComputedStyle(code).fontFamily), /mono/i);
  await picture(card, "advice");
  assert.is(await copied(ui, card.locator(".tp-markdown")), CODE);
  await card.getByText("What was sent").click();
  assert.equal([await card.locator(".tp-folded pre").innerText()], sent());
  assert.is(await copied(ui, card.locator(".tp-json").first()), ADVICE);
}

async function readsLongRequest(ui, model) {
  const lines = Array.from({ length: 400 }, (_, n) => `line ${n}`).join("\n");
  const text = `${markup(model.url)}\n\`\`\`\`\`\n# heading\n${"word ".repeat(300)}${"x".repeat(600)}\n${lines}`;
  const size = ui.page.viewportSize();
  await ui.page.setViewportSize({ width: 390, height: 700 });
  const prompt = await ask(ui, model, { question: "Is this\u202e safe?", evidence: [{ kind: "text", text }] });
  const shown = await prompt.locator("pre").innerText();
  assert.is(await prompt.locator("pre *").count(), 0);
  assert.ok(await prompt.locator("pre").evaluate((one) => one.scrollWidth <= one.clientWidth));
  const { x, y, width, height } = await prompt.getByRole("button", { name: "Send", exact: true }).boundingBox();
  assert.ok(x + width <= 390 && y + height <= 700, "the choices are on the screen");
  await ui.page.setViewportSize(size);
  await ui.press("Send", prompt);
  const card = await opened(kept(ui, "Sent to deepseek-v4-pro · advice received"));
  assert.match(
    await card.innerText(),
    `<img src="${model.url}/a.png"> b (${model.url}/b.png) c (${model.url}) <b>bold</b>`,
  );
  assert.is(await ui.results.locator("img, a, b").count(), 0);
  const sent = lastMessage(model.to("deepseek-v4-pro").at(-1));
  assert.ok(sent.includes(text));
  assert.is(shown, sent.replace("\u202e", "\\u{202e}"));
}

async function refusesAndStops(ui, model) {
  const prompt = await ask(ui, model, { question: "And the log?" });
  await prompt.getByRole("textbox").fill("Only without the log");
  assert.ok(await prompt.getByRole("button", { name: "Send", exact: true }).isDisabled());
  await prompt.getByRole("textbox").press("Enter");
  assert.match(await (await opened(kept(ui, "Not sent · you refused"))).innerText(), "Only without the log");
  await idle(ui);
  assert.is(JSON.parse(toolResults(model.to().at(-1)).at(-1)).approval.user_said, "Only without the log");

  await ask(ui, model, { question: "Stopped before?" });
  await ui.web.conversation(ui.sessionId()).cancel();
  await kept(ui, "Not sent · stopped").waitFor();
  await ui.press("Send", await ask(ui, model, { question: "Stopped after?" }));
  await ui.page.getByText("Sent to deepseek-v4-pro · thinking…").waitFor();
  await until(() => model.to("deepseek-v4-pro").length === 3);
  await ui.press("Stop generating");
  const stopped = await opened(kept(ui, "Sent to deepseek-v4-pro · stopped"));
  assert.match(await stopped.innerText(), /First, freeze.*Request\s+\w{16}/s);
}

async function goesOnInChinese(ui, model) {
  await ui.page.getByRole("treeitem").filter({ hasText: "Triage the failure" }).last().click();
  assert.match(await (await opened(kept(ui, "已发送给 deepseek-v4-pro · 已中止"))).innerText(), "First, freeze");
  await kept(ui, "未发送 · 已中止").waitFor();
  await kept(ui, "已发送给 deepseek-v4-pro · 已中止").getByText(`deepseek-official（${model.url}）`).waitFor();
  await ui.page.getByText("Schema 已清除。").waitFor();
  await kept(ui, "可能已发送给 deepseek-v4-pro · 已中断").waitFor();
  await kept(ui, "long long").getByText("复制").waitFor({ state: "attached" });

  const evidence = [{ kind: "text", text: "password=hunter2hunter2" }];
  const isSafe = { type: "noul", instructions: "安全吗？" };
  model.script.push(
    callTool("jev_status"),
    callTool("jev_recommend", { task: "Search files with a glob pattern" }),
    callTool("jev_evaluate", {
      state: evidence[0].text,
      questions: { 安全: isSafe, 漏答: isSafe },
    }),
  );
  const prompt = await ask(ui, model, { question: "还有一个问题", evidence });
  assert.match(await prompt.innerText(), /把这个请求发送给顾问吗？.*deepseek-official（.*警告，已遮蔽： ?密码/s);
  await ui.press("先修改");
  await prompt.getByText("移除 #1 文本").waitFor();
  await ui.press("返回", prompt);
  await ui.press("不发送");
  await idle(ui);
  const refused = await opened(kept(ui, /未发送 · 你已拒绝.*密码/s));
  assert.not.match((await refused.innerText()).replace(/\w{16}/, ""), /[a-z]{3}/i);
  await ui.unfold();
  await ui.results.getByText("来自环境变量 TYPESAFE_API_KEY").waitFor();
  await ui.results.filter({ hasText: /没有合适的选项 \(\d+%\).*已排除 glob.*只有 10%/s }).waitFor();
  const judged = ui.results.filter({ hasText: "Jev 评估 · 2 个回答中有 1 个失败" });
  await judged.getByText(/^已遮蔽密码$/).waitFor();
  const size = ui.page.viewportSize();
  await ui.page.setViewportSize({ width: 390, height: 700 });
  const [label, bar] = await Promise.all(
    ["> span", "progress"].map((part) => judged.locator(`.tp-bars ${part}`).boundingBox()),
  );
  assert.ok(label.width > bar.width, "on a phone a label has a line of its own");
  await ui.page.setViewportSize(size);

  await ui.composer.fill("/json-sch");
  await ui.page.getByText("让最终回答符合 JSON Schema").waitFor();
  await ui.send(`/json-schema ${BROKEN}`);
  const emptied = () => until(() => ui.composer.evaluate((box) => !(box.value ?? box.textContent)));
  await emptied();
  // The reply to the same schema in English is still there, and is now Chinese too.
  const refusals = ui.page.locator(".tp-reply[role=alert]").filter({ hasText: "列" });
  assert.match(await refusals.nth(1).innerText(), /第 1 行.*61 列/);
  await ui.send("/json-schema .");
  await ui.page.locator(".tp-reply").getByText("它不是普通文件").waitFor();
  await emptied();
  await ui.send(`/json-schema ${SCHEMA}`);
  await ui.page.getByText("当前 Schema").waitFor();
  model.script.push(callTool("StructuredOutput", {}), callTool("StructuredOutput", {}));
  await ui.send("再来一次。");
  await ui.page.getByText(/结构化输出失败：[^a-z]*Schema[^a-z]*\$\.verdict[^a-z]*Schema，或调高“每轮尝试次数”。/)
    .waitFor();
}

browserSuite("DSH's conversation", (test) => {
  test("schemas and advice tell the truth: in English, and after a crash in a Chinese browser with a lone file", async () => {
    const advice = [];
    const model = await modelServer([], { "deepseek-v4-pro": () => advice.shift() });
    const stalled = { text: "First, freeze", breakOff: "stall" };
    advice.push(ADVICE, markup(model.url), stalled, stalled);
    // Jev leaves one question unanswered, and says no to all that it can, which rules out its own first choice.
    const amend = ({ 漏答: _, ...answers }) =>
      Object.fromEntries(Object.entries(answers).map(([id, one]) => [id, "noul" in one ? { ...one, noul: 0.1 } : one]));
    const host = installed(model, SETTINGS, jevEnv(await jevServer({ amend })));
    const ui = await visit(host);
    for (const step of [setsSchema, editsAndSends, readsLongRequest, refusesAndStops]) {
      await step(ui, model);
      await idle(ui);
    }
    await ui.press("Send", await ask(ui, model, { question: "Cut off?" }));
    await until(() => advice.length === 0);
    assert.equal(ui.problems, []);
    await ui.page.close();
    ui.web.child.kill("SIGKILL");

    // From here on the advisor is a lone file, which brings the same cards.
    const lone = host.box.write("lone/advisor.mjs", readFileSync(builtFile("advisor"), "utf8"), host.box.root);
    addByHand(host, "tripod-advisor", pathToFileURL(lone).href);
    const chinese = await visit(host, { locale: "zh-CN" });
    await goesOnInChinese(chinese, model);
    assert.is(model.to("deepseek-v4-pro").length, 4);
    assert.equal(chinese.problems, []);
  });

  withPrograms(test, "Jev's answers are bars, also inside Code Mode, where a long answer is whole too", async () => {
    const model = await modelServer([
      callTool("jev_evaluate", EVALUATION),
      callTool("jev_recommend", { task: "Search files with a glob pattern" }),
      callTool("jev_evaluate", {
        state: "It loses work",
        questions: {
          risk: {
            type: "score",
            instructions: "How hard is it to undo?",
            criteria: ["Harmless", "Loses work", "Fatal"],
          },
          fast: { type: "noul", instructions: "Is it fast?" },
        },
      }),
      callTool("jev_recommend", { task: "Bake bread" }),
      callTool("jev_rank", { question: "A zebra?", items: ["A horse", "A zebra"] }),
      callTool("jev_status"),
      callTool("jev_check_connection"),
    ]);
    const host = installed(model, { "structured-output": { presets: [CODE_PRESET] } }, jevEnv(await jevServer()));
    const ui = await visit(host);
    await ui.send("Judge this.");
    await ui.page.getByText("Done.").waitFor();
    await ui.unfold();
    assert.match(await ui.results.nth(1).locator("summary").innerText(), "glob");
    const bars = (card) =>
      card.getByRole("progressbar").evaluateAll((bars) => bars.map((bar) => [bar.ariaLabel, bar.value]));
    const expected = [["network", 0.88], ["ordering", 0.11], ["none", 0.01], ["Yes", 0.92]];
    assert.equal(await bars(ui.results.first()), expected);
    await picture(ui.results.first(), "jev");
    assert.equal(await bars(ui.results.nth(2)), [["0 Harmless", 0], ["1 Loses work", 1], ["2 Fatal", 0], ["No", 0.92]]);
    assert.match(
      (await ui.results.allInnerTexts()).join(),
      /to undo\?.*Nothing fits \(\d+%\).*A zebra.*Set up, not tested.*Answered in/s,
    );

    const code = `await tools.jev_evaluate(${JSON.stringify(EVALUATION)}); await tools.jev_evaluate({});`;
    model.script.push(callTool("run_code", { code, description: "Judge in code" }), "Judged.");
    const inCode = await ui.web.open(CODE_PRESET);
    await inCode.say("In code");
    await ui.page.getByText("Ungrouped").click();
    await ui.page.getByText("In code", { exact: true }).click();
    await ui.page.getByText("Judged.").waitFor();
    await ui.unfold();
    const nested = ui.page.locator("[data-subcalls]").locator(ui.results);
    assert.match(await nested.nth(1).innerText(), "· The model's call was malformed");
    assert.equal(await bars(nested.first()), expected);

    await inCode.command('/json-schema {"type":"object"}');
    const answering = 'await tools.StructuredOutput({ text: "word ".repeat(30000) });';
    model.script.push(callTool("run_code", { code: answering, description: "Answer in code" }));
    await inCode.say("Answer");
    assert.is(JSON.parse(await copied(ui, kept(ui, "Fits the schema"))).text, "word ".repeat(30000));
    assert.equal(ui.problems, []);
  });
});
