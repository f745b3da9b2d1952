import { Buffer } from "node:buffer";
import process from "node:process";
import * as assert from "uvu/assert";
import plugin from "../../../src/plugins/jev/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { jevEnv, jevServer } from "../../support/jev-server.ts";
import { mcpClient } from "../../support/json-lines.ts";
import { builtFile, sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const questions = { zebra: { type: "score", instructions: "Which?", criteria: ["A horse", "A zebra"] } };
const file = (source) => ({ kind: "file", source });
const texts = (count) => Array.from({ length: count }, (_, n) => `Note on topic${n}`);

async function start(settings, options, more) {
  const jev = await jevServer(options);
  return { jev, ...inProcess(plugin, { settings, env: jevEnv(jev), ...more }) };
}

suite("Jev's evidence", (test) => {
  test("a file or diff goes only under sendFiles, and an earlier result needs no switch", async () => {
    const { jev, call, box } = await start({}, {}, { reader: { toolResult: () => "A zebra" } });
    box.write("a.txt", "A zebra");
    for (
      const [tool, args] of [
        ["jev_evaluate", { evidence: [file("a.txt")], questions }],
        ["jev_evaluate", { state: "x", evidence: [{ kind: "diff" }], questions }],
        ["jev_rank", { question: "Zebra?", items: ["x", { file: "a.txt" }] }],
      ]
    ) assert.match((await call(tool, args)).error, /files_not_allowed.*set sendFiles true/);
    assert.is(jev.requests.length, 0);
    const { answers } = await call("jev_evaluate", { evidence: [{ kind: "tool_result", source: "c1" }], questions });
    assert.is(answers.zebra.level, "A zebra");
  });

  test("a 20 KB file costs under 600 bytes, is masked, and no file of secrets goes", async () => {
    const { jev, call, text, box } = await start({ sendFiles: true });
    box.write("src/a.txt", `DB_PASSWORD=Zq81kfW2x\n${"A zebra ran by.\n".repeat(1300)}`);
    box.write("src/.env", "COLOUR=mauve");
    const args = { evidence: [file("src/a.txt")], questions };
    const result = await text("jev_evaluate", args);
    assert.ok(Buffer.byteLength(JSON.stringify(args) + result) < 600);
    assert.match(result, /"level":"A zebra".*Masked before sending: password/);
    assert.match((await call("jev_evaluate", { evidence: [file("src/.env")], questions })).error, "hold secrets");
    assert.is((await call("jev_evaluate", { state: "Beside", evidence: [file("src")], questions })).leftOut.count, 1);
    assert.is(jev.requests[1].body.state.state, "Beside");
    assert.not.match(jev.requests.map(({ text }) => text).join(), /Zq81kfW2x|mauve/);
    assert.match(
      (await call("jev_evaluate", { evidence: Array(8).fill(file("src/a.txt")), questions })).error,
      "(context_too_large)",
    );
  });
});

suite("jev_rank", (test) => {
  test("leaves all of Jev's tool definitions within 3,000 bytes", async () => {
    const command = [process.execPath, builtFile("jev"), "mcp", "--hooks"];
    const { tools } = await (await mcpClient(sandbox(), "jev", { command })).request("tools/list");
    assert.ok(tools.some(({ name }) => name === "jev_rank") && Buffer.byteLength(JSON.stringify(tools)) <= 3000);
  });

  test("500 items take at most 10 requests, side by side, one noul each, and the top three under 1,000 bytes", async () => {
    const { jev, text } = await start({}, { delayMs: () => 50 });
    const result = await text("jev_rank", { question: "About topic417?", items: texts(500), top: 3 });
    const { ranking, ranked } = JSON.parse(result);
    assert.equal({ first: ranking[0], shown: ranking.length, ranked }, {
      first: { name: "417", probability: 0.92 },
      shown: 3,
      ranked: 500,
    });
    assert.ok(jev.requests.length <= 10 && jev.mostAtOnce > 1 && result.length < 1000);
    assert.is(
      jev.requests.flatMap(({ body }) => Object.values(body.questions)).filter(({ type }) => type === "noul").length,
      500,
    );
  });

  test("takes 5,000 items and no more, within what Laya admits", async () => {
    const { jev, call } = await start({}, { laya: true });
    assert.is((await call("jev_rank", { question: "topic4999", items: texts(5000) })).ranking[0].name, "4999");
    assert.is(jev.requests.length, 79);
    for (const items of [texts(5001), [], [{ name: "a" }]]) {
      assert.match((await call("jev_rank", { question: "x", items })).error, "(invalid_arguments): items");
    }
  });

  test("ranks files, globs and named texts, and says which it could not", async () => {
    const { jev, call, box } = await start({ sendFiles: true });
    box.write("src/a.txt", "A horse");
    box.write("src/b.txt", "A zebra, DB_PASSWORD=Zq81kfW2x");
    box.write("src/.env", "COLOUR=mauve");
    const items = [{ file: "src" }, { file: "src/a.txt" }, { file: "gone" }, {
      name: "long",
      text: "字".repeat(40_000),
    }, { name: "n", text: "x" }];
    const { ranking, unranked, masked } = await call("jev_rank", { question: "zebra", items });
    assert.equal(ranking.map(({ name }) => name), ["src/b.txt", "src/a.txt", "n"]);
    assert.equal(unranked, {
      count: 3,
      first: ["src/.env: it exists to hold secrets", "gone: there is no such file", "long: it is too long"],
    });
    assert.match(masked, "password");
    assert.not.match(jev.requests.map(({ text }) => text).join(), /Zq81kfW2x|mauve/);
    const outside = box.write("outside.txt", "x", box.root);
    assert.match(
      (await call("jev_rank", { question: "x", items: [{ file: outside }] })).error,
      "outside the workspace",
    );
  });
});
