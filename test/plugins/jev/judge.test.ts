// `judge`, as the built file runs it.
import process from "node:process";
import * as assert from "uvu/assert";
import { jevEnv, jevServer } from "../../support/jev-server.ts";
import { builtFile, sandbox, until } from "../../support/sandbox.ts";
import { listen, sendJson } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

const RUBRIC = `zebra: {type: noul, instructions: A zebra}
kind:
  type: choice
  criteria: [horse, zebra]
`;
const COMMAND = [builtFile("jev"), "judge", "rubric.yaml"];

function start(server) {
  const box = sandbox(jevEnv(server));
  box.write("rubric.yaml", RUBRIC);
  async function judge(args, input) {
    const { code, stdout, stderr } = await box.run(process.execPath, [...COMMAND, ...args], { input });
    return { code, stdout, stderr, lines: stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line)) };
  }
  return { box, judge };
}

suite("judge", (test) => {
  test("prints each file's line in order, and a broken bound exits 1", async () => {
    const jev = await jevServer({ delayMs: ({ text }) => text.includes("slow") ? 50 : 0 });
    const { box, judge } = start(jev);
    const outside = box.write("a.txt", "A slow zebra, DB_PASSWORD=Zq81kfW2x", box.root);
    box.write("docs/b.txt", "A horse");
    const [all, one] = await Promise.all([
      judge(["--min", "zebra=0.5", "--max", "kind.horse=0.5", outside, "docs"]),
      judge(["--min", "zebra=0.92", outside]),
    ]);
    assert.equal(all.lines.map(({ file, failed }) => [file, failed]), [[outside, undefined], ["docs/b.txt", [
      "--min zebra=0.5",
      "--max kind.horse=0.5",
    ]]]);
    assert.equal({ all: all.code, one: one.code }, { all: 1, one: 0 });
    assert.match(
      all.stderr,
      /^2 judged, 1 out of bounds, 0 with no usable answer\. Used [1-9]\d+ input.*password\.\n$/,
    );
    assert.not.match(jev.requests.map(({ text }) => text).join(), "Zq81kfW2x");
  });

  test("an item with no usable answer keeps its place, and exits 1", async () => {
    const jev = await jevServer({ laya: true });
    const { box, judge } = start(jev);
    box.write(".env", "COLOUR=mauve");
    const input = [
      '{"id":1234567890123456789}',
      "",
      "{broken",
      JSON.stringify("word ".repeat(4000)),
      `"${"x".repeat(300_000)}"`,
      '"last"',
    ];
    const [piped, files] = await Promise.all([judge([], input.join("\r\n")), judge([".env", "gone"])]);
    assert.equal(piped.lines.map(({ line, error }) => [line, error?.match(/\w+(?=\))/)[0]]), [
      [1, undefined],
      [3, "unreadable"],
      [4, "truncated"],
      [5, "unreadable"],
      [6, undefined],
    ]);
    assert.match(piped.stdout, '{"line":1,"id":1234567890123456789,');
    assert.match(files.stdout, /hold secrets.*\n.*no such file/);
    assert.equal({ piped: piped.code, files: files.code, sent: jev.requests.length }, { piped: 1, files: 1, sent: 3 });
  });

  test("an unusable rubric or bound exits 2 unsent, and a wrong key stops the run", async () => {
    const jev = await jevServer({ key: "another" });
    const [good, bad] = [start(jev), start(jev)];
    bad.box.write("rubric.yaml", "a: {type: score}");
    const results = await Promise.all([
      bad.judge([], '"x"'),
      good.judge(["--min", "kind=1"], '"x"'),
      good.judge(["--max", "zebra=80"], '"x"'),
    ]);
    assert.equal({ codes: results.map(({ code }) => code), sent: jev.requests.length }, { codes: [2, 2, 2], sent: 0 });
    assert.match(results.map(({ stderr }) => stderr).join(), /a\.criteria.*zebra, kind\.horse.*from 0 to 1/s);
    const { code, stderr } = await good.judge([], '"x"\n'.repeat(500));
    assert.match(stderr, "(wrong_key)");
    assert.ok(code === 1 && jev.requests.length < 100);
  });

  test("all back off together on a 429", async () => {
    const answers = { zebra: { noul: 1 }, kind: { choice: "zebra", probabilities: { zebra: 1 } } };
    let refusedAt;
    const server = await listen((request, response) => {
      if (refusedAt) return void setTimeout(() => sendJson(response, 200, { answers }), 100);
      refusedAt = request.at;
      sendJson(response, 429, {}, { "retry-after-ms": "400" });
    });
    const { code, lines } = await start(server).judge([], '"x"\n'.repeat(20));
    assert.equal({ code, lines: lines.length, sent: server.requests.length }, { code: 0, lines: 20, sent: 21 });
    assert.ok(server.requests.slice(12).every(({ at }) => at - refusedAt >= 390));
  });

  test("prints while its input is open, and stops when its output is closed", async () => {
    const jev = await jevServer();
    const { child, output, exited } = start(jev).box.start(process.execPath, COMMAND);
    child.stdin.write('"first"\n');
    await until(() => output.stdout.includes('"line":1'), "the first line");
    child.stdout.destroy();
    child.stdin.write('"more"\n'.repeat(1000));
    const { code } = await exited;
    assert.ok(code === 1 && jev.requests.length < 200);
  });
});
