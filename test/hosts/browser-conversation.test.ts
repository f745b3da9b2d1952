// The result cards and the approval prompt in Chromium, against real `dsh web`.
import * as assert from "uvu/assert";
import { browserSuite, installed, picture, visit } from "../support/browser.ts";
import { CODE_PRESET, IS_OLD, withPrograms } from "../support/dsh.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, lastMessage, modelServer } from "../support/model-server.ts";
import { until } from "../support/sandbox.ts";

const ADVISOR = { advisor: { provider: "deepseek-official", model: "deepseek-v4-pro" } };
const ADVICE = [
  "Freeze the clock instead of raising the timeout.",
  "",
  "1. The retry reads the time twice, so a slow runner can cross the deadline between the reads.",
  "2. Pass a clock into the client, and advance it by hand in the test.",
  "3. Run the test 200 times under load to confirm.",
  "",
  "If it still fails, look at the shared port.",
].join("\n");
const EVALUATION = {
  state: "The flaky test fails on a network timeout during retry.",
  questions: {
    cause: { type: "choice", criteria: { network: "A network timeout", ordering: "The retry order", none: "Other" } },
    worth_retrying: { type: "noul", instructions: "Will a retry help?" },
  },
};
const markup = (url) => `<img src="${url}/a.png"> ![b](${url}/b.png) [c](${url}) <b>bold</b>`;

browserSuite("DSH's conversation", (test) => {
  test("a schema is set and answered, and a failed turn says why", async () => {
    const answer = { verdict: "flaky", files: ["src/retry.ts"], confidence: 0.9 };
    const shown = JSON.stringify(answer, null, 2).replace("0.9", "0.90");
    const model = await modelServer([
      callTool("StructuredOutput", { verdict: [] }),
      callTool("StructuredOutput", JSON.stringify(answer).replace("0.9", "0.90")),
    ]);
    const ui = await visit(installed(model, { "structured-output": { maxAttempts: 2 } }));
    await ui.composer.waitFor();
    await ui.openPlugins();
    const settings = await ui.card("Structured output");
    await settings.getByRole("switch", { name: "Standard mode" }).check();
    assert.is(await ui.save(settings), "Saved");
    await ui.closePlugins();
    const executed = ui.page.waitForResponse("**/commands/execute");
    await ui.send('/json-schema {"type":"object","properties":{"verdict":{"type":"string"}},"required":["verdict"]}');
    await executed;
    await until(() => ui.composer.evaluate((box) => !(box.value ?? box.textContent)));
    await ui.send("Triage the failure.");

    // With nothing unfolded, and after a reload too.
    const accepted = (IS_OLD ? ui.results : ui.page.locator(".tp-tail")).filter({ hasText: "Fits the schema" });
    await accepted.waitFor();
    await ui.page.reload();
    await accepted.waitFor();
    assert.is(await accepted.locator("pre").innerText(), shown);
    await ui.unfold();
    assert.match(await ui.results.first().locator("summary").innerText(), /Error \(invalid_output\).*verdict/);
    await picture(accepted, "answer");
    await ui.press("Copy", accepted);
    await accepted.getByText("Copied").waitFor();
    const copied = await ui.page.evaluate(() => navigator.clipboard.readText());
    assert.is(copied, shown);

    await ui.send("And now in prose.");
    await ui.page.getByText(/no answer fitted the schema in 2 attempts.*raise "Attempts per turn"/s).waitFor();
    assert.equal(ui.problems, []);
  });

  withPrograms(test, "Jev's answers are bars, also inside Code Mode", async () => {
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
    const host = installed(model, {}, jevEnv(await jevServer()));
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
    await (await ui.web.open(CODE_PRESET)).say("In code");
    await ui.page.getByText("Ungrouped").click();
    await ui.page.getByText("In code", { exact: true }).click();
    await ui.page.getByText("Judged.").waitFor();
    await ui.unfold();
    const nested = ui.page.locator("[data-subcalls]").locator(ui.results);
    assert.match(await nested.nth(1).innerText(), /· Error \(invalid_arguments\)/);
    assert.equal(await bars(nested.first()), expected);
    assert.equal(ui.problems, []);
  });

  test("an advisor request is read in full, edited, approved and refused", async () => {
    let advice = ADVICE;
    const model = await modelServer([], { "deepseek-v4-pro": () => advice });
    const ui = await visit(installed(model, ADVISOR));
    const sent = () => model.to("deepseek-v4-pro").map(lastMessage);
    const prompt = ui.page.locator("[data-question-scroll]");
    async function ask(request) {
      model.script.push(callTool("ask_advisor", request), `Turn ${sent().length} is over.`);
      await ui.send("Ask the advisor.");
      await prompt.getByRole("radio").first().waitFor();
    }

    await ask({ question: "Why does the retry test time out?" });
    assert.match(await ui.page.locator(".tp-result[aria-busy=true]").innerText(), "Running…");
    await picture(prompt.locator(".."), "approval");
    await ui.choose("Edit first");
    await ui.choose("Rewrite the question");
    await ui.page.getByText("Type the text that replaces this.").waitFor();
    await prompt.getByRole("textbox").fill("Why is it flaky?");
    await ui.press("Submit");
    await prompt.locator("pre").getByText("Why is it flaky?").waitFor();
    assert.equal(sent(), []);
    await ui.choose("Send");
    await ui.page.getByText("Turn 0 is over.").waitFor();
    await ui.unfold();
    const card = ui.results.first();
    assert.match(await card.innerText(), /deepseek-v4-pro.*manual, decided by you.*120 in, 30 out.*Request\s+\w{16}/s);
    assert.match(sent()[0], "Why is it flaky?");
    assert.not.match(sent()[0], "time out");
    assert.not.match(await card.innerText(), "shared port");
    await picture(card, "advice");
    await ui.press("Show all", card);
    assert.match(await card.innerText(), ADVICE);

    advice = markup(model.url);
    const lines = Array.from({ length: 400 }, (_, n) => `line ${n}`).join("\n");
    const text = `${advice}\n\`\`\`\`\`\n# heading\n${"word ".repeat(300)}${"x".repeat(600)}\n${lines}`;
    await ask({ question: "Is this\u202e safe?", evidence: [{ kind: "text", text }] });
    const shown = await prompt.locator("pre").innerText();
    assert.is(await prompt.locator("img, a, b, h1").count(), 0);
    const clipped = await prompt.evaluate((root) =>
      [...root.querySelectorAll("*")].filter((one) =>
        one.querySelector("code") && (one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight)
      ).length
    );
    assert.is(clipped, 0);
    await ui.choose("Send");
    await ui.page.getByText("Turn 1 is over.").waitFor();
    await ui.unfold();
    assert.match(await ui.results.nth(1).innerText(), advice);
    assert.is(await ui.results.locator("img, a, b").count(), 0);
    assert.ok(sent()[1].includes(text));
    assert.ok(shown.includes(sent()[1].replace("\u202e", "\\u{202e}")));

    await ui.web.set("locale", { preference: "zh" });
    await card.getByText("收起").waitFor();
    await ask({ question: "One more?" });
    await ui.page.getByText("把这个请求发送给顾问吗？").waitFor();
    await prompt.getByRole("radio", { name: "不发送" }).click();
    await ui.press("提交");
    await ui.page.getByText("Turn 2 is over.").waitFor();
    await ui.unfold();
    assert.match(await ui.results.nth(2).innerText(), "已拒绝，未发送");
    assert.is(sent().length, 2);
    assert.equal(ui.problems, []);
  });
});
