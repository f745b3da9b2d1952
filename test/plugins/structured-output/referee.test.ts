import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { invoke } from "../../../src/core/invoke.ts";
import { replyIn } from "../../../src/core/turns.ts";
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
      command: (text) => replyIn("en", hooks.command.run(text, call)),
      call,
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
    assert.not(existsSync(output), "the harness may yet fail");
    referee.reviewStop("Done.");
    assert.is(readFileSync(output, "utf8"), '{"n":2}\n');
    referee.startTurn();
    assert.not(existsSync(output));
  });

  test("a later answer replaces an earlier one, and a later invalid one withdraws it", async () => {
    const { referee, box } = start({ env: { TRIPOD_OUTPUT: "a.json" } });
    const path = join(box.workspace, "a.json");
    const saved = () => existsSync(path) && JSON.parse(readFileSync(path, "utf8")).n;
    referee.command(json);
    const endings = {
      '{"n":3}': 3,
      "Done.": 2,
      '{"output":{"n":2},"attempts":1}': 2,
      '{"n":0}': false,
      '{"n":3': false,
    };
    for (const [message, n] of Object.entries(endings)) {
      referee.startTurn();
      referee.submit({ n: 2 });
      const isSentBack = !!referee.reviewStop(message);
      assert.equal({ message, isSentBack, n: saved() }, { message, isSentBack: !n, n });
    }
    for (const correction of [{ output: { n: 0 } }, { n: 3 }]) {
      referee.startTurn();
      referee.submit({ n: 2 });
      await invoke(plugin.tools[0], correction, { ...referee.call, signal: new AbortController().signal }).catch(
        () => {},
      );
      assert.is(saved(), false);
      assert.match(referee.reviewStop("Prose"), "Call StructuredOutput");
      assert.is(referee.submit({ n: 2 }).attempts, 3);
    }
  });

  test("a schema set in mid-turn holds at once, and an older window shows it and saves nothing", () => {
    const { referee, reopen } = start();
    const older = reopen();
    older.command('{"type":"object"}');
    referee.command("clear");
    referee.startTurn();
    referee.command(json);
    assert.match(referee.reviewStop("Prose"), "Call StructuredOutput");
    assert.equal([JSON.parse(older.command("show")), reopen().schema()], [schema, schema]);
  });

  test("a schema that 0.1.0 saved opens though it constrains nothing", () => {
    const hollow = { type: "object", risk: { type: "string" } };
    assert.equal(start({ saved: { version: 1, schema: hollow } }).referee.schema(), hollow);
  });

  test("what is not enforced is named at the start of a scripted run and in its result", () => {
    const { referee, box } = start({ env: { TRIPOD_SCHEMA: "s.json" } });
    box.write("s.json", { type: "object", format: "datetime" });
    assert.match(referee.startTurn().notice.zh, "datetime");
    assert.match(referee.submit({}).note, "datetime");
    assert.match(plugin.tools[0].describe(referee.call, box.workspace), '"format":"datetime"');
  });

  test("call keeps digits, check reads stdin, and an unusable schema or harness exits with 2", async () => {
    const box = sandbox({ LANG: "zh_CN.UTF-8" });
    const cli = (args, input) => box.cli("structured-output", args, { input });
    box.write("s.json", schema);
    box.write("bad.json", { type: "text" });
    const stale = box.write("out.json", "earlier");
    const [called, alone, piped, unusable, unknown] = await Promise.all([
      cli(["call", "StructuredOutput", `{"schema":${json},"output":{"n":1234567890123456800,"x":1.10}}`]),
      cli(["check", "s.json"]),
      cli(["check", "s.json", "-"], '{"n":1}'),
      cli(["run", "bad.json", "--output", "out.json", "--", "codex", "exec", "Go"]),
      cli(["run", "s.json", "--", "acme", "Go"]),
    ]);
    assert.match(called.stdout, '{"output":{"n":1234567890123456800,"x":1.10},"attempts":1');
    assert.equal([alone, piped, unusable, unknown].map(({ code }) => code), [0, 1, 2, 2]);
    assert.not(existsSync(stale));
    assert.match(unknown.stderr, /不是已知.*codex exec/);
  });

  test("15 MB of empty objects is refused within a 256 MB heap", async () => {
    const box = sandbox({ NODE_OPTIONS: "--max-old-space-size=256" });
    const files = [box.write("s.json", { type: "array" }), box.write("v.json", `[${"{},".repeat(5e6)}{}]`)];
    assert.match((await box.cli("structured-output", ["check", ...files])).stderr, "at most 1500000 values");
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
