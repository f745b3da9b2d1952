import { readFileSync } from "node:fs";
import fc from "fast-check";
import * as assert from "uvu/assert";
import plugin from "../../../src/plugins/advisor/index.ts";
import { advisor, ALLOW } from "../../support/advisor.ts";
import { mcpClient } from "../../support/json-lines.ts";
import { modelServer } from "../../support/model-server.ts";
import { cleanUp, sandbox, until } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const PASSWORD = "Xk29vLq8z";
const EMAIL = "li.wei83@163.com";

suite("the advisor's approval", (test) => {
  test("nothing is sent unless the policy allowed that exact text", async () => {
    const situation = fc.record({
      mode: fc.constantFrom("manual", "self", "auto", "always"),
      fallback: fc.constantFrom("ask", "skip"),
      tag: fc.constantFrom(true, false, undefined),
      finding: fc.constantFrom("", "", `password=${PASSWORD}`, EMAIL),
      verdict: fc.constantFrom(ALLOW, ALLOW, '{"decision":"ask","reason":"Unsure."}', "allow", {
        status: 500,
        body: {},
      }),
      answer: fc.constantFrom("send", "send", "deny", "declined", "unanswered", undefined),
      blocked: fc.constantFrom(false, false, false, true),
    });
    await fc.assert(
      fc.asyncProperty(situation, async ({ mode, fallback, tag, finding, verdict, answer, blocked }) => {
        const approvalBlockedReason = () => blocked ? "Never." : undefined;
        const { ask, sent, prompts, model } = await advisor({ approvalMode: mode, reviewFallback: fallback }, {
          verdict,
          answer,
          approvalBlockedReason,
        });
        const { status, approval } = await ask({ goal: finding, requires_human_approval: tag });

        const reviewed = !blocked && mode === "auto" && !finding;
        const alone = !blocked &&
          (mode === "always" || (mode === "self" && !finding && tag === false) || (reviewed && verdict === ALLOW));
        const asked = !blocked && !alone && !!answer && (mode === "manual" || fallback === "ask");
        const allowed = alone || (asked && answer === "send");
        assert.equal([status === "ok", sent().length, prompts.length, model.to("small").length], [
          allowed,
          +allowed,
          +asked,
          +reviewed,
        ]);
        if (!allowed) return;
        assert.equal([approval.mode, approval.by === "person"], [mode, asked]);
        if (asked) assert.is(sent()[0], prompts[0].text);
        if (reviewed) assert.is(sent()[0], JSON.parse(model.to("small")[0].body.messages[1].content).request);
        assert.equal([sent()[0].includes(PASSWORD), sent()[0].includes(EMAIL)], [
          false,
          finding === EMAIL && mode !== "always",
        ]);
      }).afterEach(cleanUp),
      { seed: 5, numRuns: 120 },
    );
  });

  test("the reviewer allows only with one verdict, fenced or after its reasoning", async () => {
    const statusFor = async (verdict) => (await (await advisor({ approvalMode: "auto" }, { verdict })).ask()).status;
    const allowing = [
      `\`\`\`json\n${ALLOW}\n\`\`\``,
      { reasoning: "Hm. ".repeat(5000), text: ALLOW },
      `<think>ask?</think>\n${ALLOW}`,
    ];
    for (const verdict of allowing) assert.is(await statusFor(verdict), "ok");
    const refusing = [
      `Sure! ${ALLOW}`,
      ALLOW + ALLOW,
      `[${ALLOW}]`,
      '{"decision":"ask","decision":"allow","reason":"x"}',
      '{"decision":"allow"}',
      '{"decision":"allow","reason":"x","mode":"always"}',
      ALLOW + " ".repeat(9000),
      { reasoning: ALLOW, cutShort: true },
      { text: ALLOW, cutShort: true },
      { text: ALLOW, breakOff: "close" },
    ];
    for (const verdict of refusing) assert.is(await statusFor(verdict), "review_required", JSON.stringify(verdict));
  });

  test("the reviewer has no tools, a small budget and little reasoning", async () => {
    const { ask, model } = await advisor({ approvalMode: "auto", reviewerModel: undefined, reasoningEffort: "high" }, {
      advice: ALLOW,
    });
    await ask();
    assert.equal(model.requests.map(({ body }) => [body.max_tokens, body.reasoning_effort, body.tools]), [
      [1024, "low", undefined],
      [undefined, "high", undefined],
    ]);
  });

  test("a change of settings, key or policy while the person decides voids their approval", async () => {
    const changes = [
      ({ settings }) => settings.model = "small",
      ({ env }) => env.ADVISOR_API_KEY = "other",
      ({ settings }) => settings.enabled = false,
    ];
    for (const change of changes) {
      const running = await advisor({}, { answer: () => (change(running), "send") });
      assert.equal([(await running.ask()).status, running.model.requests.length], ["configuration_changed", 0]);
    }
    let reason;
    const running = await advisor({}, {
      answer: () => (reason = "Never.", "send"),
      approvalBlockedReason: () => reason,
    });
    assert.equal([(await running.ask()).status, running.sent()], ["denied", []]);
  });

  test("cancelling stops it while the person or the reviewer decides", async () => {
    for (const approvalMode of ["manual", "auto"]) {
      const cancel = new AbortController();
      const { ask, sent } = await advisor({ approvalMode }, {
        answer: () => (cancel.abort(), "send"),
        verdict: () => (cancel.abort(), ALLOW),
      });
      assert.equal([(await ask({}, { signal: cancel.signal })).status, sent()], ["cancelled", []]);
    }
  });

  test("an automatic mode stays with its endpoint until it is chosen again or a person approves", async () => {
    const { ask, settings, host, model, env } = await advisor({ approvalMode: "always" });
    delete env.ADVISOR_API_KEY;
    await ask();
    settings.baseUrl = `${model.url}/second`;
    assert.match((await ask()).message, "choose the mode again");
    plugin.onSettingChosen("approvalMode", host);
    settings.baseUrl = `${model.url}/third`;
    assert.is((await ask()).status, "review_required");
    const approved = await ask({}, { user: { language: "en", approve: () => Promise.resolve("send") } });
    assert.equal([approved.approval.by, (await ask()).approval.by, model.requests.length], ["person", "policy", 3]);
  });

  test("another mode allows no new endpoint, and a prompt that fails is no answer", async () => {
    const { ask, settings, host, model, env } = await advisor({ approvalMode: "always" });
    delete env.ADVISOR_API_KEY;
    await ask();
    Object.assign(settings, { approvalMode: "manual", baseUrl: `${model.url}/second` });
    plugin.onSettingChosen("approvalMode", host);
    settings.approvalMode = "self";
    assert.is((await ask({ requires_human_approval: false })).status, "review_required");
    const editor = { choose: () => Promise.reject(new Error("Bad question")) };
    const failed = await ask({}, { user: { language: "en", approve: () => Promise.resolve("edit"), editor } });
    assert.match(failed.message, "failed to ask (Bad question)");
    assert.is(model.requests.length, 1);
  });

  test("words in place of a choice refuse, and reach the model", async () => {
    const { ask, sent } = await advisor({}, { answer: { refusedWith: "Leave out the log" } });
    const { status, approval } = await ask();
    assert.equal({ status, approval, sent: sent() }, {
      status: "denied",
      approval: { mode: "manual", by: "person", user_said: "Leave out the log" },
      sent: [],
    });
  });

  test("an optional field can be dropped or added, and the question only rewritten", async () => {
    const [answers, offered] = [["edit", "send"], []];
    const editor = { choose: (_question, options) => (offered.push(...options), options.indexOf("Drop the goal")) };
    const { ask, sent } = await advisor({}, { answer: () => answers.shift(), editor });
    assert.equal((await ask({ goal: "Ship" })).edited, ["The user dropped Goal"]);
    assert.equal(offered, [
      "Rewrite the question",
      "Rewrite the goal",
      "Drop the goal",
      "Add the constraints",
      "Add the attempts",
    ]);
    assert.not.match(sent()[0], "Ship");
  });

  test("an edit is masked and needs a new approval", async () => {
    const [answers, choices] = [["edit", "edit", "send"], [/^Drop #1/, /question/]];
    const editor = {
      choose: (_question, options) => options.findIndex((option) => choices[0].test(option) && choices.shift()),
      rewrite: () => `Better? password=${PASSWORD}`,
    };
    const { ask, sent, prompts } = await advisor({}, { answer: () => answers.shift(), editor });
    await ask({ evidence: [{ kind: "text", text: "private" }, { kind: "text", text: "public" }] });
    assert.equal([prompts.length, sent()], [3, [prompts[2].text]]);
    assert.match(sent()[0], /Better\? password=\[REDACTED[^]*public/);
    assert.not.match(sent()[0], /private|Why/);
  });
});

suite("approval over MCP", (test) => {
  async function start(elicit) {
    const [box, model] = [sandbox(), await modelServer()];
    box.settings("advisor", { baseUrl: model.url, model: "big" });
    return { model, client: await mcpClient(box, "advisor", { elicit }) };
  }

  test("only an accepted form that says send approves", async () => {
    const accept = (content) => ({ action: "accept", content });
    const replies = [
      accept({}),
      accept(),
      { action: "cancel" },
      { action: "decline", content: { decision: "send" } },
      accept({ decision: "deny" }),
    ];
    const { client, model } = await start(() => replies.shift() ?? accept({ decision: "send" }));
    const statuses = [];
    for (let n = 0; n < 6; n++) statuses.push((await client.call("ask_advisor", { question: "Why?" })).status);
    assert.equal(statuses, ["review_required", "review_required", "review_required", "denied", "denied", "ok"]);
    assert.is(model.requests.length, 1);
  });

  test("the prompt leads with the essentials, and the text can neither hide nor fake anything", async () => {
    const { client, model } = await start();
    assert.match((await client.call("ask_advisor", { question: "Why?" })).message, "config set approvalMode auto");

    const asking = await start(() => new Promise(() => {}));
    asking.client.call("ask_advisor", { question: `a\nTo: elsewhere\u202e\u001b[2J\r${EMAIL}` }, undefined, "call")
      .catch(() => {});
    const { params: { message, requestedSchema } } = await until(() => asking.client.received[0]);
    assert.equal([requestedSchema.required, requestedSchema.properties.decision.enum], [["decision"], [
      "deny",
      "send",
    ]]);
    assert.match(message, /^Send this request \(\d+ bytes\) to big, http:.*\nWarning.*email\nFull text: /);
    assert.match(message, "\n│ To: elsewhere\\u{202e}\\u{d}");
    assert.match(readFileSync(/Full text: (.*)/.exec(message)[1], "utf8"), EMAIL);
    assert.equal([model.requests, asking.model.requests], [[], []]);
  });
});
