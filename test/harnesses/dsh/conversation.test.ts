// What a person reads of calls and commands in a conversation, on the endings that the browser tests do not bring about.
import { once } from "node:events";
import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { causeOf } from "../../../src/core/causes.ts";
import { saveState } from "../../../src/core/saved-state.ts";
import { viewOf } from "../../../src/harnesses/dsh/cards/call-view.ts";
import { createUser } from "../../../src/harnesses/dsh/runtime/user.ts";
import { keepFailure, keepWording, keptWording, MAX_WORDINGS } from "../../../src/harnesses/dsh/runtime/wordings.ts";
import { parseDocument } from "../../../src/lib/document.ts";
import { errorText, PluginError } from "../../../src/lib/errors.ts";
import { readSchemaFile } from "../../../src/plugins/structured-output/schema-files.ts";
import { syntaxError } from "../../../src/plugins/structured-output/schema/syntax-error.ts";
import advisorCards from "../../../src/plugins/advisor/card.ts";
import { recall } from "../../../src/plugins/advisor/recall.ts";
import outputCards from "../../../src/plugins/structured-output/card.ts";
import structuredOutput from "../../../src/plugins/structured-output/index.ts";
import { advisor } from "../../support/advisor.ts";
import { inProcess } from "../../support/in-process.ts";
import { modelServer } from "../../support/model-server.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const logged = (text) => ({ callId: "one", content: [{ text }], isError: text.startsWith("Error") });

/** Keeps wordings as DSH's host does, and draws a result with them. */
function worded() {
  const folder = sandbox().root;
  return {
    folder,
    keepWording: (told, forUser) => keepWording(folder, told, forUser),
    viewOf: (card, call) => viewOf(card, call, undefined, (told) => told && keptWording(folder, told)),
  };
}

/** All that shows without unfolding. */
function wordsOf({ summary, blocks }, language) {
  const phrases = blocks.flatMap(({ kind, text, facts }) =>
    kind === "sentence" ? text : facts?.filter(([, value]) => value).flat()
  );
  return [summary, ...phrases].filter(Boolean).map((phrase) => phrase[language] ?? phrase).join(" | ");
}

suite("words for people", (test) => {
  test("each ending of a consultation says whether it left, with the settings' labels and in both languages", async () => {
    const always = { approvalMode: "always" };
    const closed = await modelServer();
    await once(closed.server.close(), "close");
    const endings = [
      [{ enabled: false }, {}, /^Not sent · the advisor is off.*"Use the advisor"/],
      [{ model: undefined }, {}, /^Not sent · the advisor is not set up/],
      [{}, {}, /^Not sent · not approved/],
      [{ approvalMode: "self", reviewFallback: "skip" }, {}, /^Not sent.*main model.*"When it is not allowed/],
      [{ approvalMode: "auto" }, { verdict: '{"decision":"ask","reason":"?"}' }, /^Sent only to the reviewer, small/],
      [{}, { approvalBlockedReason: () => "Never." }, /^Not sent · not allowed here/],
      [
        always,
        { advice: { status: 401, body: {} } },
        /^Sent to big · the service failed.*refused the API key.*HTTP 401/,
      ],
      [
        always,
        { advice: { text: "First,", cutShort: true } },
        /^Sent to big · advice cut short.*"Advice limit \(tokens\)"/,
      ],
      [always, { advice: { reasoning: "Hm." } }, /^Sent to big · no advice came/],
      [always, { advice: { status: 503, body: {} } }, /^Sent to big · the service failed.*Try again later.*HTTP 503/],
      [{ ...always, baseUrl: closed.url }, {}, /^Not sent · the service failed.*The connection to/],
      [{ ...always, maxOutputBytes: 1024 }, { advice: "x".repeat(2000) }, /cut short.*"Advice limit \(bytes\)"/],
      [{ approvalMode: "auto" }, { verdict: "Sure!" }, /^Sent only to the reviewer.*not one verdict/],
      [{ approvalMode: "auto" }, { verdict: { status: 401, body: {} } }, /The reviewer failed.*refused the API key/],
      [{ approvalMode: "auto", baseUrl: closed.url }, {}, /^Not sent · not approved.*The reviewer failed/],
    ];
    const { keepWording, viewOf } = worded();
    for (const [settings, options, expected] of endings) {
      const view = viewOf(
        advisorCards.ask_advisor,
        logged(await (await advisor(settings, { ...options, keepWording })).text("ask_advisor", { question: "Why?" })),
      );
      assert.match(wordsOf(view, "en"), expected);
      assert.not.match(wordsOf(view, "en"), /not you|[a-z]_[a-z]|[a-z][A-Z]/);
      assert.not.match(wordsOf(view, "zh").replace(/big|small|API|HTTP|token|ECONNREFUSED|\w{16}/gi, ""), /[a-z]{3}/i);
    }
  });

  test("a result of 0.1.0, which has no `sent` and no wording, tells no more than is known", () => {
    const summaryOf = (status, by) => {
      const result = { status, text: "", message: "Old words.", model: "big", approval: { mode: "manual", by } };
      const { summary, blocks } = worded().viewOf(advisorCards.ask_advisor, logged(JSON.stringify(result)));
      return [summary.en, blocks.at(-1).text];
    };
    assert.equal({
      unapproved: summaryOf("cancelled")[0],
      approved: summaryOf("cancelled", "person")[0],
      failed: summaryOf("provider_error", "person"),
    }, {
      unapproved: "Not sent · stopped",
      approved: "May have been sent to big · stopped",
      failed: ["Sent to big · the service failed", "Old words."],
    });
  });

  test("the record names the reviewer before it gets the text, for a card after a crash", async () => {
    let recalled;
    function verdict() {
      recalled = recall({ conversationId: "one", callId: "call" }, running.host);
      return "No.";
    }
    const running = await advisor({ approvalMode: "auto" }, { verdict, callId: "call" });
    await running.ask();
    const { summary } = advisorCards.ask_advisor.viewRecalled(recalled, undefined, () => {});
    assert.is(summary.en, "Sent only to the reviewer, small · stopped");
  });

  test("the reviewer's failure and the titles of evidence are Chinese in a Chinese prompt", async () => {
    const [seen, answers] = [[], ["edit", "deny"]];
    const user = {
      language: "zh",
      approve: ({ warnings }) => (seen.push(...warnings), answers.shift()),
      editor: { choose: (_, labels) => void seen.push(labels.at(-1)) },
    };
    const { ask, box } = await advisor({ approvalMode: "auto" }, { verdict: { status: 429, body: {} }, user });
    box.write("a.ts", "one\ntwo\n");
    await ask({ evidence: [{ kind: "file", source: "a.ts" }] });
    assert.equal(seen.slice(0, 2), [
      "审核模型出错。已达到服务的速率限制，请稍后再试。（HTTP 429）",
      '移除 #1 文件 "a.ts"，第 1-2 行',
    ]);
  });

  test("the operating system's causes are Chinese too", () => {
    const box = sandbox();
    const file = box.write("file", "");
    const causeFrom = (action) => {
      try {
        action();
      } catch (error) {
        return causeOf(error).zh.replaceAll(file, "F").replaceAll(box.workspace, "W");
      }
    };
    assert.equal({
      folder: causeFrom(() => readSchemaFile(box.workspace)),
      absent: causeFrom(() => readSchemaFile("none", box.workspace)).replace("\\", "/"),
      unworded: causeFrom(() => readdirSync(file)),
    }, {
      folder: "无法读取 W：它不是普通文件。请检查路径和文件。",
      absent: "无法读取 W/none：没有这个文件。请检查路径和文件。",
      unworded: "F：路径中有一段不是文件夹。",
    });
    assert.not.match(causeFrom(() => saveState({ dataDir: () => file }, "id", {})), /[a-z]{3}/i);
  });

  test("the wordings that have not come up for longest make room", () => {
    const { folder, keepWording } = worded();
    const [text, kept] = [{ en: "A", zh: "甲" }, join(folder, "wordings")];
    for (const told of ["stale", "recurring"]) keepWording(told, text);
    for (const name of readdirSync(kept)) utimesSync(join(kept, name), 1, 1);
    for (let n = 2; n < MAX_WORDINGS; n++) writeFileSync(join(kept, `${n}.json`), "{}");
    for (const told of ["recurring", "new"]) keepWording(told, text);
    assert.equal(["stale", "recurring", "new"].filter((told) => keptWording(folder, told)), ["recurring", "new"]);
    assert.is(readdirSync(kept).length, MAX_WORDINGS);
  });

  test("a failure shows its own wording, or that of its code, and keeps the model's text folded", () => {
    const { viewOf, ...host } = worded();
    const error = new PluginError("odd", "The user (not you) can…", { en: "You can…", zh: "你可以…" });
    keepFailure(host, error);
    const [card, text] = [outputCards.StructuredOutput, errorText(error)];
    const { summary, blocks } = viewOf(card, logged(text));
    assert.equal({ summary, folded: blocks.at(-1).text }, { summary: error.forUser, folded: text });
    const known = new PluginError("no_key", "The user (not you) can set one.");
    keepFailure(host, known);
    assert.match(keptWording(host.folder, errorText(known)).zh, "密钥");
    assert.is(viewOf(card, logged("Error (no_schema): Pass…")).summary.en, "No schema is set.");
    assert.is(
      viewOf(card, { ...logged("Error: tool call aborted"), error: { code: "ABORTED" } }).summary.en,
      "Stopped",
    );
  });

  test("an answer's repairs and notes are in Chinese too", async () => {
    const schema = { type: "object", properties: { n: { type: "number" }, s: { type: "string" } }, required: ["n"] };
    const { keepWording, viewOf } = worded();
    const text = await inProcess(structuredOutput, { keepWording }).text("StructuredOutput", {
      schema,
      output: { result: { n: "1", s: null } },
    });
    const words = wordsOf(viewOf(outputCards.StructuredOutput, logged(text)), "zh");
    assert.match(words, /外层 "result".*\$\.n.*\$\.s.*已通过校验/s);
    assert.not.match(words.replace(/Schema|result|null/g, ""), /[a-z]{3}/i);
  });

  test("a schema that does not parse has a line and a column, whatever V8 says", () => {
    const errorIn = (text) => syntaxError(text, "", parseDocument(text)).forUser;
    assert.match(errorIn('{\n "type": object}').en, /position 11 \(line 2 column 10\)\. Correct/);
    assert.match(errorIn('{"a":1 "b"}').zh, "第 1 行第 8 列有 JSON 语法错误");
    assert.match(errorIn("type: object\n a: b: c").zh, "第 2 行有 YAML 语法错误");
  });

  test("in DSH's own card, closing, skipping and typing are refusals", async () => {
    const failing = (code) => () => Promise.reject(Object.assign(new Error(code), { code }));
    const answering = (answer) => () => ({ answers: [answer] });
    function approve(ask) {
      const user = createUser({ get: (name) => name === "userQuestions" ? { ask } : undefined }, {}, {});
      return user.approve({ question: "Send?", facts: [], text: "Why?" });
    }
    assert.equal({
      closed: await approve(failing("ASK_CANCELLED")),
      skipped: await approve(answering({ selected: [] })),
      typed: await approve(answering({ selected: ["Send"], custom: " Not the log " })),
      nobody: await approve(failing("NO_PROVIDER")),
    }, { closed: "deny", skipped: "deny", typed: { refusedWith: "Not the log" }, nobody: "unanswered" });
  });
});
