// What a person reads of calls and commands in a conversation, on the endings that the browser tests do not bring about.
import * as assert from "uvu/assert";
import { viewOf } from "../../../src/harnesses/dsh/cards/call-view.ts";
import { createUser } from "../../../src/harnesses/dsh/runtime/user.ts";
import { keepWording, keptWording } from "../../../src/harnesses/dsh/runtime/wordings.ts";
import { parseDocument } from "../../../src/lib/document.ts";
import { errorText, PluginError } from "../../../src/lib/errors.ts";
import { syntaxError } from "../../../src/plugins/structured-output/schema/syntax-error.ts";
import advisorCards from "../../../src/plugins/advisor/card.ts";
import outputCards from "../../../src/plugins/structured-output/card.ts";
import structuredOutput from "../../../src/plugins/structured-output/index.ts";
import { advisor } from "../../support/advisor.ts";
import { inProcess } from "../../support/in-process.ts";
import { suite } from "../../support/suite.ts";

const logged = (text) => ({ callId: "one", content: [{ text }], isError: text.startsWith("Error") });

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
    ];
    for (const [settings, options, expected] of endings) {
      const view = viewOf(
        advisorCards.ask_advisor,
        logged(await (await advisor(settings, options)).text("ask_advisor", { question: "Why?" })),
      );
      assert.match(wordsOf(view, "en"), expected);
      assert.not.match(wordsOf(view, "en"), /not you|[a-z]_[a-z]|[a-z][A-Z]/);
      assert.not.match(wordsOf(view, "zh").replace(/big|small|API|HTTP|token|\w{16}/gi, ""), /[a-z]{3}/i);
    }
  });

  test("a failure shows its own wording, or that of its code, and keeps the model's text folded", () => {
    const { host } = inProcess(structuredOutput);
    const error = new PluginError("odd", "The user (not you) can…", { en: "You can…", zh: "你可以…" });
    keepWording({ get: () => true }, host, error);
    const [card, text] = [outputCards.StructuredOutput, errorText(error)];
    const { summary, blocks } = viewOf(card, logged(text), undefined, keptWording(host, text));
    assert.equal({ summary, folded: blocks.at(-1).text }, { summary: error.forUser, folded: text });
    const known = new PluginError("no_key", "The user (not you) can set one.");
    keepWording({ get: () => true }, host, known);
    assert.match(keptWording(host, errorText(known)).zh, "密钥");
    assert.is(viewOf(card, logged("Error (no_schema): Pass…")).summary.en, "No schema is set.");
    assert.is(
      viewOf(card, { ...logged("Error: tool call aborted"), error: { code: "ABORTED" } }).summary.en,
      "Stopped",
    );
  });

  test("an answer's repairs and notes are in Chinese too", async () => {
    const schema = { type: "object", properties: { n: { type: "number" }, s: { type: "string" } }, required: ["n"] };
    const text = await inProcess(structuredOutput).text("StructuredOutput", {
      schema,
      output: { result: { n: "1", s: null } },
    });
    const words = wordsOf(viewOf(outputCards.StructuredOutput, logged(text)), "zh");
    assert.match(words, /外层 "result".*\$\.n.*\$\.s.*已通过校验/s);
    assert.not.match(words.replace(/Schema|result|null/g, ""), /[a-z]{3}/i);
  });

  test("a schema that does not parse has a line and a column, whatever V8 says", () => {
    const errorIn = (text) => syntaxError(text, "", parseDocument(text).error).forUser;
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
