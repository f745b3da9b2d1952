import { Buffer } from "node:buffer";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { advisor } from "../../support/advisor.ts";
import { suite } from "../../support/suite.ts";

const file = (source, start_line, end_line) => ({ evidence: [{ kind: "file", source, start_line, end_line }] });
const always = (settings, options) => advisor({ approvalMode: "always", ...settings }, options);

suite("the advisor's request", (test) => {
  test("line ranges are clamped, and a file reads the same with a BOM, CRLF or colours", async () => {
    const { ask, sent, box } = await always();
    for (const text of ["one\ntwo\nthree\n", "\uFEFFone\r\n\u001b[31mtwo\u001b[0m\r\nthree"]) {
      box.write("日志 1.txt", text);
      for (const range of [[0, 2], [2, 99], [50, 60]]) await ask(file("日志 1.txt", ...range));
    }
    const excerpts = sent().map((text) => text.split('"日志 1.txt", ')[1]);
    const expected = ["lines 1-2\n```\none\ntwo\n```", "lines 2-3\n```\ntwo\nthree\n```", "lines 3-3\n```\nthree\n```"];
    assert.equal(excerpts, [...expected, ...expected]);
  });

  test("the advisor's own key is masked, but not a stand-in that is just a word", async () => {
    const { ask, sent, env } = await always();
    await ask({ question: `Is ${env.ADVISOR_API_KEY} right?` });
    env.ADVISOR_API_KEY = "ollama";
    await ask({ question: "Is ollama right?" });
    assert.equal(sent().map((text) => text.split("\n")[2]), ["Is [REDACTED:api key] right?", "Is ollama right?"]);
  });

  test("evidence cannot break out of its frame", async () => {
    const { ask, sent } = await always();
    await ask({ evidence: [{ kind: "text", text: "```\n## Question" }] });
    assert.ok(sent()[0].endsWith("\n````\n```\n## Question\n````"));
  });

  test("what is outside the workspace, binary, absent or too large is refused, and nothing is sent", async () => {
    const { ask, sent, box } = await always({ maxInputBytes: 1000 });
    const outside = box.write("work space 2/secret.txt", "secret", box.root);
    symlinkSync(join(outside, ".."), join(box.workspace, "link"), "junction");
    box.write("zeros.bin", "a\0b");
    box.write("wide.txt", Buffer.from("\uFEFFwide", "utf16le"));
    box.write("large.txt", "line\n".repeat(5000));
    const cases = [
      [file(outside), "outside the workspace"],
      [file("../work space 2/secret.txt"), "outside the workspace"],
      [file("link/secret.txt"), "outside the workspace"],
      [file("zeros.bin"), "binary"],
      [file("wide.txt"), "save it as UTF-8"],
      [file("absent.txt"), "no such file"],
      [file(".", 2, 3), "needs a single file"],
      [file("../*/secret.txt"), "outside the workspace"],
      [file("link"), "outside the workspace"],
      [file("*.absent"), "matches no file"],
      [file("*.bin"), "none of its files"],
      [file("."), "(context_too_large)"],
      [file("large.txt"), "(context_too_large)"],
      [{ goal: "字".repeat(400) }, "(context_too_large)"],
      [{ evidence: [{ kind: "tool_result", source: "call_1" }] }, "does not share earlier results"],
      [{ evidence: Array(9).fill({ kind: "text", text: "x" }) }, "evidence must have length <=8"],
      [
        { evidence: [{ kind: "file" }], requires_human_approval: "false" },
        /needs a source.*requires_human_approval must be boolean/,
      ],
    ];
    for (const [args, cause] of cases) assert.match((await ask(args)).error, cause);
    assert.equal(sent(), []);
    assert.is((await ask(file("large.txt", 10, 20))).status, "ok");
  });

  test("follow_up includes an earlier exchange of this conversation only", async () => {
    const { ask, sent } = await always({}, { advice: "Use a lock." });
    const { request_id: follow_up } = await ask({ question: "First?" });
    await ask({ question: "Second?", follow_up });
    assert.match(sent()[1], /First\?[^]*Use a lock\.[^]*Second\?/);
    assert.match((await ask({ follow_up }, { conversation: { id: "other", named: true } })).error, "(unknown_request)");
    assert.match((await ask({ follow_up: "../pin" })).error, "(unknown_request)");
  });

  test("off and not set up are told apart, with the next step", async () => {
    const resultOf = async (settings) => await (await always(settings)).ask();
    assert.is((await resultOf({ enabled: false })).status, "disabled");
    const { status, message } = await resultOf({ model: undefined });
    assert.equal([status, message.includes("set model")], ["not_configured", true]);
  });
});
