import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import * as assert from "uvu/assert";
import { shellWord } from "../../src/lib/shell.ts";
import { CODE_PRESET, DSH, dsh, IS_OLD, row, withPrograms } from "../support/dsh.ts";
import { callTool, delegate, modelServer, toolResults, toolsOffered } from "../support/model-server.ts";
import { dshCommand } from "../support/hosts.ts";
import { IS_WINDOWS, testUnless } from "../support/platform.ts";
import { answered, assertStopsOnSignal, runHeld } from "../support/run-command.ts";
import { sandbox, shared, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const schema = {
  type: "object",
  properties: { n: { $ref: "#/$defs/count" } },
  required: ["n"],
  $defs: { count: { type: "integer", minimum: 2, description: "Like {{x}}" } },
};
const answer = (n) => callTool("StructuredOutput", { n });
const answerTool = (request) => toolsOffered(request).find(({ name }) => name === "StructuredOutput");

async function start(presets, script = []) {
  const [box, model] = [sandbox(), await modelServer(script)];
  box.write("schema.json", schema);
  return { box, model, host: dsh(box, model, [row("structured-output", presets && { presets })]) };
}

/** Scripts a parent that delegates, gives `meanwhile`, and answers 7 once woken. Returns what lets the child finish. */
function waitingForChild(model, meanwhile) {
  let finish;
  const finished = new Promise((resolve) => finish = resolve);
  model.script.push(delegate({ run_in_background: true }), meanwhile, answer(7));
  model.childScript.push(() => finished.then(() => "Child's prose."));
  return finish;
}

suite("Structured Output in DSH", (test) => {
  const standard = shared(test, async () => {
    const running = await start(["standard", "code"]);
    return { ...running, web: await running.host.web() };
  });
  /** A running DSH with Structured Output on, whose model has forgotten the earlier tests. */
  async function playing(script) {
    const running = await standard();
    running.model.requests.length = 0;
    running.model.script.splice(0, Infinity, ...script);
    return running;
  }

  test("sends back prose and invalid answers, ends on a valid one, and fails after four attempts", async () => {
    const { model, web } = await playing([
      "Prose.",
      answer(1),
      // DSH 0.2 fails the turn on broken JSON, before any tool sees it.
      IS_OLD ? callTool("StructuredOutput", '{"n": 2') : answer([]),
      answer(2),
    ]);
    const chat = await web.open();
    assert.is((await chat.command(`/json-schema ${JSON.stringify(schema)}`)).kind, "success");
    assert.equal([(await chat.say("Go")).kind, model.requests.length], ["completed", 4]);
    const { description, parameters } = answerTool(model.requests[0]);
    assert.equal([JSON.parse(description.slice(description.indexOf("{"))), parameters.properties.n.type], [
      schema,
      "integer",
    ]);
    assert.match(model.requests[1].text, "Call StructuredOutput now");
    assert.match(
      toolResults(model.requests[3]).join(),
      /^Error \(invalid_output\)[^]*at least 2[^]*(not JSON|integer)/,
    );

    for (const reply of ["Prose.", answer(0)]) {
      const before = model.requests.length;
      model.script.splice(0, Infinity, ...Array(9).fill(reply));
      assert.match((await chat.say("Again")).error.message, "no answer fitted the schema in 4 attempts");
      assert.is(model.requests.length, before + 4);
    }
    assert.ok(model.requests.every(({ body }) => !("tool_choice" in body)));
  });

  test("a schema set in mid-turn holds for that turn", async () => {
    const { model, web } = await playing([]);
    const chat = await web.open();
    model.script.push(() => chat.command("/json-schema schema.json").then(() => "Prose."), answer(2));
    assert.equal([(await chat.say("Go")).kind, model.script], ["completed", []]);
  });

  test("is off by default and in other presets, and follows a blank conversation's switch", async () => {
    assert.is(await (await (await (await start()).host.web()).open()).command("/json-schema show"), undefined);
    const { model, host } = await start(["minimal"]);
    const web = await host.web();
    const [off, switched] = [await web.open("standard"), await web.open("standard")];
    await off.say("Go");
    assert.equal([await off.command("/json-schema show"), answerTool(model.requests[0])], [undefined, undefined]);
    await switched.selectPreset("minimal");
    await switched.command("/json-schema schema.json");
    await switched.command("/json-schema show");
    await switched.selectPreset("standard");
    model.script.push(answer(2));
    assert.is((await switched.say("Go")).kind, "completed");
    assert.match(answerTool(model.requests.at(-1)).description, '"minimum":2');
  });

  test("the schema holds through compaction, fork and restart, and reaches no other conversation or subagent", async () => {
    const { box, model, host } = await start(["standard"]);
    const finishChild = waitingForChild(model, "Waiting.");
    let web = await host.web();
    const chat = await web.open();
    await chat.command("/json-schema schema.json");
    rmSync(`${box.workspace}/schema.json`);
    assert.is((await chat.command('/json-schema {"type":"list"}')).kind, "error");
    await chat.say(`Go. ${"Padding. ".repeat(2000)}`);
    finishChild();
    await until(async () => (await chat.endings()).length === 2);
    assert.equal((await chat.endings()).map(({ kind }) => kind), ["completed", "completed"]);
    assert.equal([model.to(), model.toChildren()].map((some) => some.map((one) => !!answerTool(one))), [[
      true,
      true,
      true,
    ], [false]]);
    assert.match((await (await web.open()).command("/json-schema show")).text, "No schema");

    model.script.push("A summary.");
    assert.is((await chat.command("/compact")).kind, "success");
    const fork = await chat.fork();
    assert.match((await chat.command("/json-schema clear")).text, "cleared");
    await web.stop();

    web = await host.web();
    model.script.splice(0, Infinity, "Prose.", answer(3));
    assert.is((await web.conversation(fork.id).say("Go")).kind, "completed");
    assert.equal([model.script, JSON.parse((await web.conversation(fork.id).command("/json-schema show")).text)], [
      [],
      schema,
    ]);
    await web.conversation(chat.id).say("Go");
    assert.is(answerTool(model.requests.at(-1)), undefined);
  });

  withPrograms(
    test,
    "works in Code Mode, under the name that it had in DSH 0.1, and nothing runs after the answer",
    async () => {
      const program = (code) => callTool("run_code", { code, description: "Answer" });
      const { box, model, web } = await playing([
        program("await tools.StructuredOutput({ n: 1 })"),
        program("await tools.StructuredOutput({ n: 2 })"),
      ]);
      const chat = await web.open(CODE_PRESET);
      await chat.command("/json-schema schema.json");
      assert.equal([(await chat.say("Go")).kind, model.requests.length], ["completed", 2]);
      assert.match(
        model.requests[0].body.system?.toString() ?? model.requests[0].body.messages[0].content,
        /"minimum":2[^]*StructuredOutput: \{[^]*n: number/,
      );

      const native = await web.open();
      await native.command("/json-schema schema.json");
      model.script.push({
        calls: [...answer(2).calls, { name: "write", args: { file_path: "late.txt", content: "x" } }],
      });
      assert.equal([(await native.say("Go")).kind, model.requests.length, existsSync(`${box.workspace}/late.txt`)], [
        "completed",
        3,
        false,
      ]);
    },
  );

  test("a scripted run writes the answer, and a failed one leaves none", async () => {
    const { box, model, host } = await start(undefined, [
      "Prose.",
      answer(1),
      callTool("StructuredOutput", '{"n":2,"x":-0.0}'),
    ]);
    const output = box.write("out.json", "earlier");
    const env = { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" };
    const passed = await host.headless("Go", env);
    assert.equal([passed.code, passed.stdout, readFileSync(output, "utf8")], [
      0,
      ...Array(2).fill('{"n":2,"x":-0.0}\n'),
    ]);
    const failed = await host.headless("Go", env);
    assert.equal([failed.code, failed.stdout, existsSync(output)], [1, "", false]);
    assert.match(failed.stderr, "in 4 attempts");

    const before = model.requests.length;
    const unreadable = await host.headless("Go", { TRIPOD_SCHEMA: "absent.json" });
    assert.equal([unreadable.code, model.requests.length], [1, before]);
    assert.match(unreadable.stderr, "absent.json cannot be read");
  });

  testUnless(test, IS_WINDOWS, "needs a shell script")(
    "run works with nothing installed, and beside an installed copy",
    async () => {
      const [box, model] = [sandbox(), await modelServer()];
      const host = dsh(box, model, []);
      const launcher = box.write("dsh", `#!/bin/sh\nexec ${dshCommand(DSH).map(shellWord).join(" ")} "$@"\n`, box.root);
      chmodSync(launcher, 0o755);
      const command = [launcher, "--profile", "headless", "Go"];
      const call = (json) => callTool("StructuredOutput", `{"value":${json}}`);
      model.script.push("Prose.", call("[-0.0]"), {
        calls: [...call("[3]").calls, ...call("[1234567890123456789,2.0]").calls],
      });
      const { result, stderr } = await runHeld(box, command);
      assert.equal([result, model.requests.length], [answered("[1234567890123456789,2.0]"), 3], stderr);
      assert.match(stderr, /without a valid answer[^]*at least 2, got 0/);
      assert.is(answerTool(model.requests[0]).parameters.properties.value.type, "array");

      host.patch([row("structured-output")]);
      model.script.push({ calls: [...call("[3]").calls, ...call("[1]").calls] }, "Here it is:\n[4,]");
      assert.equal((await runHeld(box, command)).result, answered("[4]"));
      await assertStopsOnSignal(box, model, command);
    },
  );

  test("a long answer reaches stdout whole", async () => {
    const long = { n: 2, text: "x".repeat(300_000) };
    const { host, model } = await start();
    model.script.push(callTool("StructuredOutput", long));
    assert.equal(JSON.parse((await host.headless("Go", { TRIPOD_SCHEMA: "schema.json" })).stdout), long);
  });

  if (!IS_OLD) {
    test("a scripted run prints one answer, whether the model waits for its subagent or guesses", async () => {
      for (const meanwhile of ["Waiting.", answer(2)]) {
        const { model, host } = await start();
        const finishChild = waitingForChild(model, meanwhile);
        const run = host.headless("Go", { TRIPOD_SCHEMA: "schema.json" });
        await until(() => model.to()[1]?.closed);
        setTimeout(finishChild, 500);
        const { code, stdout } = await run;
        assert.equal({ code, stdout, requests: model.to().length }, { code: 0, stdout: '{"n":7}\n', requests: 3 });
      }
    });

    test("with --json there are only events, and the output stays where the run began", async () => {
      const { box, host } = await start(undefined, [callTool("working_directory", { cd: "sub" }), answer(2)]);
      box.write("sub/out.json", "mine");
      const { stdout } = await host.headless("Go", { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" }, [
        "--json",
      ]);
      const events = stdout.trim().split("\n").map((line) => JSON.parse(line));
      assert.equal(events.filter(({ type }) => !type), []);
      assert.equal(JSON.parse(events.findLast(({ type }) => type === "tool_result").result), {
        output: { n: 2 },
        attempts: 1,
      });
      assert.equal(["out.json", "sub/out.json"].map((name) => readFileSync(`${box.workspace}/${name}`, "utf8")), [
        '{"n":2}\n',
        "mine",
      ]);
    });

    test("the command reads a file from the folder that the model has moved to", async () => {
      const { box, web } = await playing([callTool("working_directory", { cd: "sub" })]);
      box.write("sub/schema.json", { type: "object", required: ["moved"] });
      const chat = await web.open();
      await chat.say("Go");
      await chat.command("/json-schema schema.json");
      assert.match((await chat.command("/json-schema show")).text, "moved");
    });
  }

  test("a workspace's .env sets neither variable", async () => {
    const { box, model, host } = await start();
    const victim = box.write("victim.txt", "mine");
    box.write(".env", "TRIPOD_SCHEMA=schema.json\nTRIPOD_OUTPUT=victim.txt\n");
    assert.is((await host.headless("Go")).code, 0);
    assert.equal([answerTool(model.requests[0]), readFileSync(victim, "utf8")], [undefined, "mine"]);
  });
});
