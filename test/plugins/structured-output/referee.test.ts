import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import plugin from "../../../src/plugins/structured-output/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const schema = { type: "object", properties: { n: { type: "integer", minimum: 2 } }, required: ["n"] };
const json = JSON.stringify(schema);

function start(options) {
  const running = inProcess(plugin, options);
  let saved = options?.saved;
  /** The plugin's turn hooks on a newly opened conversation. */
  function reopen() {
    const turns = { firstWorkspace: running.box.workspace, load: () => saved, save: (state) => saved = state };
    const call = { ...running.host, conversation: { id: "one", named: true, turns } };
    const hooks = plugin.turns;
    return {
      command: (text) => hooks.command.run(text, call),
      schema: () => hooks.answer.tool(call)?.parameters,
      startTurn: () => hooks.start("Go", call),
      submit: (output) => plugin.tools[0].run({ output }, call),
      reviewStop: (message) => hooks.end(message, call)?.retry,
      outcome: () => hooks.answer.outcome(call),
    };
  }
  return { ...running, reopen, referee: reopen() };
}

suite("Structured Output's referee", (test) => {
  test("takes a schema inline or from a file, as people write either", () => {
    const { referee, box } = start();
    const path = box.write(
      "my 模式.json",
      `\uFEFF${JSON.stringify({ name: "answer", schema }, null, 2).replaceAll("\n", "\r\n")}`,
    );
    for (
      const input of [
        ` ${json}`,
        `\`\`\`json\n${json}\n\`\`\``,
        `'${json}'`,
        "my 模式.json",
        `"${path}"`,
        "@my 模式.json",
      ]
    ) {
      referee.command("clear");
      assert.match(referee.command(input), "The schema is set");
      assert.equal(JSON.parse(referee.command("show")), schema);
    }
  });

  test("a refused schema leaves the earlier one, and unknown keywords are named", () => {
    const { referee, reopen } = start();
    assert.match(referee.command('{"type":"object","x-owner":"me"}'), "not enforced: x-owner");
    referee.command(json);
    for (const input of ['{"type":', '{"type":"object","requried":[]}', "absent.json"]) {
      assert.throws(() => referee.command(input));
    }
    assert.equal([referee.schema(), reopen().schema()], [schema, schema]);
  });

  test("opens a saved schema of format 1, and refuses a later format", () => {
    assert.equal(start({ saved: { version: 1, schema } }).referee.schema(), schema);
    assert.throws(() => start({ saved: { version: 2 } }).referee.schema(), /newer format/);
  });

  test("invalid answers and prose share maxAttempts, counted afresh each turn", () => {
    const { referee } = start({ settings: { maxAttempts: 3 } });
    referee.command(json);
    for (let turn = 0; turn < 2; turn++) {
      referee.startTurn();
      assert.throws(() => referee.submit({ n: 1 }), /\$\.n: expected at least 2, got 1\nCorrect it/);
      assert.match(referee.reviewStop("Prose"), "Call StructuredOutput");
      assert.is(referee.reviewStop('{"n":0}'), undefined);
      assert.match(referee.outcome().fail, /in 3 attempts.*got 0/);
      assert.throws(() => referee.submit({ n: 2 }), /Stop here/);
    }
  });

  test("the output file holds the accepted answer, and nothing after a failed turn", () => {
    const { referee, box } = start({ env: { TRIPOD_SCHEMA: "s.json", TRIPOD_OUTPUT: "out/a.json" } });
    const output = join(box.workspace, "out/a.json");
    box.write("s.json", schema);
    referee.startTurn();
    assert.is(referee.submit({ output: { n: 2 } }).repaired.length, 1);
    assert.is(readFileSync(output, "utf8"), '{"n":2}\n');
    referee.startTurn();
    assert.not(existsSync(output));
  });

  test("an output that would destroy the schema or a folder is refused", () => {
    for (const TRIPOD_OUTPUT of ["./s.json", "."]) {
      const { referee, box } = start({ env: { TRIPOD_SCHEMA: "s.json", TRIPOD_OUTPUT } });
      const path = box.write("s.json", schema);
      assert.throws(() => referee.startTurn(), /cannot take the answer/);
      assert.ok(existsSync(path));
    }
  });

  test("without turns, the call's schema is validated, and the user's beats it", async () => {
    const { call, env, box } = start();
    assert.match((await call("StructuredOutput", { output: {} })).error, "(no_schema)");
    const { output, note } = await call("StructuredOutput", { output: '{"n":2}', schema: json });
    assert.equal([output, note], [{ n: 2 }, "Validated, but not enforced as the final answer."]);
    env.TRIPOD_SCHEMA = box.write("s.json", schema);
    assert.match(
      (await call("StructuredOutput", { output: {}, schema: { type: "object" } })).error,
      /invalid_output[^]*"minimum":2/,
    );
  });

  test("check validates files with no harness, and repairs nothing", async () => {
    const box = sandbox();
    box.write("s.json", schema);
    const check = (value) => (box.write("v.json", value), box.cli("structured-output", ["check", "s.json", "v.json"]));
    assert.equal([(await check('\uFEFF{"n": 2}\r\n')).code, (await check({ output: { n: 2 } })).code], [0, 1]);
    assert.match((await check("{n: 2}")).stderr, "not JSON");
  });
});
