import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { writeFolder } from "../../src/lib/generated.ts";
import { callPlugin, codex } from "../support/codex.ts";
import { filesIn } from "../support/downloads.ts";
import { buildFixture } from "../support/fixture.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { answered, assertStopsOnSignal, FAILED, runHeld } from "../support/run-command.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const schema = { type: "object", properties: { n: { type: "integer", minimum: 2 } }, required: ["n"] };
const answer = (n, more) => callPlugin("structured-output", "StructuredOutput", { output: { n }, ...more });
const resultsOf = (request) => toolResults(request).map((text) => text.replace(/^Wall time.*\nOutput:\n/, ""));

async function start(id, script, { trusted, env, others } = {}) {
  const [box, model] = [sandbox(env), await modelServer(script, others)];
  const host = codex(box, model);
  await host.install([id]);
  if (trusted) await host.trustHooks();
  box.write("schema.json", schema);
  return { box, model, host };
}

suite("Jev in Codex", (test) => {
  test("a new plugin runs with no change elsewhere", async () => {
    const [box, model] = [sandbox(), await modelServer([callPlugin("greeter", "greeter_greet", { names: ["Ann"] })])];
    const host = codex(box, model);
    await host.install(["greeter"], (await buildFixture(box)).dist);
    await host.exec("Go");
    assert.equal(resultsOf(model.requests.at(-1)), ['{"text":"Hello, Ann"}']);
  });

  test("its server keeps no working directory in the folder that an upgrade replaces", async () => {
    const [box, model] = [sandbox(), await modelServer([callPlugin("jev", "jev_status", {})])];
    const [host, log] = [codex(box, model), join(box.root, "folders")];
    // Codex passes on no NODE_OPTIONS, so the probe goes into the file.
    const probe = `const started = process.cwd();
      setInterval(() => process.getBuiltinModule("node:fs")
        .appendFileSync(${JSON.stringify(log)}, JSON.stringify({ started, now: process.cwd() }) + "\\n"), 10);`;
    const files = filesIn(dirname(builtFile("jev")));
    writeFolder(join(box.root, "dist/jev"), { ...files, "jev.mjs": `${files["jev.mjs"]}{${probe}}` });
    await host.install(["jev"], join(box.root, "dist"));
    const thread = await (await host.appServer()).open();
    await thread.say("Go");
    const { started, now } = JSON.parse(readFileSync(log, "utf8").split("\n").at(-2));
    assert.match(started, join(host.home, "plugins/cache"));
    assert.is(now, box.home);

    await host.run(["plugin", "add", "tripod-jev@test"]);
    model.script.push(callPlugin("jev", "jev_status", {}));
    await thread.say("Again");
    assert.equal(resultsOf(model.requests.at(-1)).map((text) => JSON.parse(text).configured), [false, false]);
  });

  test("gets its key forwarded, and picks among the skills that the model may use", async () => {
    const jev = await jevServer();
    const script = [
      callPlugin("jev", "jev_recommend", { task: "zebra forms" }),
      callPlugin("jev", "jev_check_connection", {}),
    ];
    const { box, model, host } = await start("jev", script, { env: jevEnv(jev) });
    const skill = (name) =>
      box.write(
        `.agents/skills/${name}/SKILL.md`,
        `---\r\nname: ${name}\r\ndescription: Fills zebra forms\r\n---\r\nBody of ${name}`,
      );
    skill("pdf");
    skill("explicit");
    box.write(".agents/skills/explicit/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
    appendFileSync(
      join(host.home, "config.toml"),
      `\n[[skills.config]]\npath = ${JSON.stringify(skill("off"))}\nenabled = false\n`,
    );
    await host.exec("Go");

    const [recommendation, connection] = resultsOf(model.requests.at(-1)).map((text) => JSON.parse(text));
    assert.equal([recommendation.pick, connection.ok], ["pdf", true]);
    assert.equal(
      Object.keys(jev.requests[0].body.questions.pick.criteria).filter((label) => /:off|explicit|jev/.test(label)),
      [],
    );
    assert.match(jev.requests.at(-2).text, "Body of pdf");
    assert.match(model.requests[0].text, "jev-decision");
  });
});

suite("Structured Output in Codex", (test) => {
  const EXEC = ["codex", "exec", "--skip-git-repo-check"];

  test("run needs nothing installed, keeps the user's options for a correction, and fails with the harness", async () => {
    const [box, model] = [sandbox(), await modelServer(["Prose.", "[1]", "[1234567890123456789, 2.0]"])];
    const config = join(codex(box, model).home, "config.toml");
    const before = `sandbox_mode = "danger-full-access"\n${readFileSync(config, "utf8")}`;
    writeFileSync(config, before);
    const { result, stderr } = await runHeld(box, [...EXEC, "-m", "other", "-s", "read-only", "Go"], {
      input: "Piped",
    });
    assert.equal(result, answered("[1234567890123456789,2.0]"), stderr);
    assert.match(stderr, /^These are not enforced: format "int64"[^]*at least 2, got 1[^]*attempt 3/);
    assert.equal(model.requests.map(({ body }) => body.model), ["other", "other", "other"]);
    assert.match(model.requests[0].text, /Go.*Piped.*minimum/);
    assert.match(model.requests[2].text, /Piped.*Prose\..*at least 2, got 1/);
    assert.equal([...new Set(model.requests[2].text.match(/(?<=`sandbox_mode` is `)[\w-]+/g))], ["read-only"]);
    assert.is(readFileSync(config, "utf8"), before);

    model.script.push("[1]", "[3]");
    assert.equal((await runHeld(box, [...EXEC, "--ephemeral"], { input: "Go" })).result, answered("[3]"));
    model.script.push("Prose.", "[4]");
    assert.equal((await runHeld(box, [...EXEC, "resume", "--last", "More"])).result, answered("[4]"));
    await assertStopsOnSignal(box, model, [...EXEC, "Go"]);
  });

  test("run counts attempts once where the plugin is installed, and keeps no answer of a failed harness", async () => {
    const { box, model } = await start("structured-output", [], {
      trusted: true,
      env: { TRIPOD_SCHEMA: "schema.json" },
    });
    assert.equal([(await runHeld(box, [...EXEC, "Go"])).result, model.requests.length], [FAILED, 4]);
    const call = callPlugin("structured-output", "StructuredOutput", { output: { value: [5] } });
    model.script.push(call, "Done.");
    assert.equal((await runHeld(box, [...EXEC, "Go"])).result, answered("[5]"));
    model.script.push(call, { status: 400, body: { error: { message: "No" } } });
    assert.equal((await runHeld(box, [...EXEC, "Go"])).result, FAILED);
  });

  test("a fork with no schema goes on when nothing can be saved", async () => {
    const { box, model, host } = await start("structured-output", [], { trusted: true });
    box.write(".tripod", "A file, where the data folder should be", box.home);
    const server = await host.appServer();
    const thread = await server.open();
    await thread.say("Go");
    await (await server.open("thread/fork", { threadId: thread.id })).say("On");
    assert.is(model.requests.length, 2);
  });

  test("a call's numbers reach the file with their digits, or are refused", async () => {
    const call = (json) => callPlugin("structured-output", "StructuredOutput", `{"output":${json}}`);
    const exact = '{"n":1234567890123456789,"x":1.10,"y":123456789012345678901234567890,"z":0.12345678901234567891}';
    const code =
      "text(await tools.mcp__tripod_structured_output__StructuredOutput({ output: { n: 1234567890123456789 } }))";
    const { box, model, host } = await start("structured-output", [{ calls: [{ name: "exec", code }] }, call(exact)], {
      trusted: true,
    });
    await host.exec("Go", { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" }, ["--enable", "code_mode"]);
    assert.match(resultsOf(model.requests[1])[0], "in quotes");
    assert.is(readFileSync(join(box.workspace, "out.json"), "utf8"), `${exact}\n`);
  });

  test("with no hooks the tool's description has the schema, and a subagent's start leaves the answer", async () => {
    const { box, model, host } = await start("structured-output", []);
    const agents = { namespace: "multi_agent_v1" };
    const wait = (request) => callTool("wait_agent", { targets: [JSON.parse(resultsOf(request)[1]).agent_id] }, agents);
    const parent = [() => answer(2), () => callTool("spawn_agent", { message: "Child task" }, agents), wait];
    model.script.push(
      ...Array(9).fill((request) => request.text.includes("Parent task") && parent.shift()?.(request) || "Done."),
    );
    const env = { TRIPOD_SCHEMA: join(box.workspace, "schema.json"), TRIPOD_OUTPUT: join(box.workspace, "out.json") };
    await host.exec("Parent task", env);
    assert.match(model.requests[0].text, '\\"minimum\\":2');
    assert.equal([model.requests.length, readFileSync(env.TRIPOD_OUTPUT, "utf8")], [5, '{"n":2}\n']);
  });

  test("$json-schema sets a schema that holds through resume and fork, and in no other thread", async () => {
    const { model, host } = await start("structured-output", ["Prose.", answer(1), answer(2), "Done."], {
      trusted: true,
    });
    let server = await host.appServer();
    const thread = await server.open();
    assert.match(JSON.stringify(await thread.say("$json-schema schema.json")), "The schema is set");
    assert.is(model.requests.length, 0);
    await thread.say("Go");
    assert.match(model.requests[0].text, '\\"minimum\\":2');
    assert.equal([model.requests.length, resultsOf(model.requests[3])[1]], [4, '{"output":{"n":2},"attempts":3}']);
    await (await server.open()).say("Another thread");
    assert.is(model.requests.length, 5);
    await server.close();

    server = await host.appServer();
    const fork = await server.open("thread/fork", { threadId: thread.id });
    const forkOfFork = await server.open("thread/fork", { threadId: fork.id });
    const resumed = await server.open("thread/resume", { threadId: thread.id });
    async function requestsFor({ say }) {
      const before = model.requests.length;
      await say("Only prose");
      return model.requests.length - before;
    }
    assert.match(JSON.stringify(await resumed.say("Only prose")), "no answer fitted the schema in 4 attempts");
    // Each fork has what held when it was made, whatever its origin does before its first prompt.
    assert.match(JSON.stringify(await resumed.say(" /json-schema clear")), "cleared");
    const free = await server.open("thread/fork", { threadId: thread.id });
    await resumed.say('$json-schema {"type":"array"}');
    assert.equal(
      { forkOfFork: await requestsFor(forkOfFork), fork: await requestsFor(fork), free: await requestsFor(free) },
      { forkOfFork: 4, fork: 4, free: 1 },
    );
    assert.match(JSON.stringify(await fork.say("$json-schema show")), "minimum");
  });

  test("in a scripted run a final message of valid JSON counts, and a failed run leaves no file", async () => {
    const { box, model, host } = await start("structured-output", ['```json\n{"n": 5}\n```'], { trusted: true });
    const output = box.write("out.json", "earlier");
    const env = { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" };
    await host.exec("Go", env, ["--ephemeral"]);
    assert.equal([readFileSync(output, "utf8"), model.requests.length], ['{"n":5}\n', 1]);
    box.write("schema.json", { ...schema, format: "datetime" });
    assert.match((await host.exec("Go", env)).stderr, /not enforced: format[^]*no answer fitted the schema in 4/);
    assert.equal([existsSync(output), model.requests.length], [false, 5]);
    model.script.push(answer(2), { status: 400, body: { error: { message: "No" } } });
    assert.equal({ code: (await host.exec("Go", env)).code, file: existsSync(output) }, { code: 1, file: false });
    assert.match((await host.exec("Go", { TRIPOD_SCHEMA: "absent.json" })).stderr, "absent.json cannot be read");
  });

  test("with untrusted hooks the user's schema still wins, and the result says how to enforce it", async () => {
    const { box, model, host } = await start("structured-output", [
      answer(1, { schema: { type: "object" } }),
      answer(2),
    ]);
    const env = { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: join(box.workspace, "out.json") };
    await host.exec("Go", env);
    assert.match(
      resultsOf(model.requests.at(-1)).join("\n"),
      /invalid_output[^]*not enforced.*trust the plugin's hooks/,
    );
    env.TRIPOD_SCHEMA = box.write("schema.json", { ...schema, format: "datetime" });
    assert.match((await host.exec("Go", env)).stderr, /not enforced: format[^]*TRIPOD_SCHEMA was not enforced/);
    assert.not(existsSync(env.TRIPOD_OUTPUT));
  });

  test("in Codex's code mode a script's call is checked too", async () => {
    const code = "text(await tools.mcp__tripod_structured_output__StructuredOutput({ output: { n: 7 } }))";
    const { box, model, host } = await start("structured-output", [{ calls: [{ name: "exec", code }] }], {
      trusted: true,
    });
    const env = { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" };
    await host.exec("Go", env, ["--enable", "code_mode"]);
    assert.equal([readFileSync(join(box.workspace, "out.json"), "utf8"), model.requests.length], ['{"n":7}\n', 2]);
  });

  test("a subagent is not held to the schema, and cannot write the answer", async () => {
    const { box, model, host } = await start("structured-output", [], { trusted: true });
    const spawn = callTool("spawn_agent", { message: "Child task" }, { namespace: "multi_agent_v1" });
    const wait = (request) =>
      callTool("wait_agent", { targets: [JSON.parse(resultsOf(request)[0]).agent_id] }, {
        namespace: "multi_agent_v1",
      });
    const isChild = ({ text }) => !text.includes("Parent task");
    const [parent, child] = [[() => spawn, wait, () => '{"n":2}'], [() => answer(9), () => "Child's prose."]];
    model.script.push(...Array(9).fill((request) => (isChild(request) ? child : parent).shift()?.(request) ?? "Done."));
    const { stderr } = await host.exec("Parent task", { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" });
    assert.not.match(stderr, "not enforced");
    const childRequests = model.requests.filter(isChild);
    assert.equal([childRequests.length, childRequests[0].text.includes('minimum\\":2')], [2, false]);
    assert.match(resultsOf(childRequests[1])[0], "(no_schema)");
    assert.is(readFileSync(join(box.workspace, "out.json"), "utf8"), '{"n":2}\n');
  });

  test("the model sees the whole of a large schema, and cannot call the hook", async () => {
    const { box, model, host } = await start("structured-output", [callPlugin("structured-output", "hook", {}), "{}"], {
      trusted: true,
    });
    const properties = Object.fromEntries(
      Array.from({ length: 400 }, (_, n) => [`field${n}`, { type: "string", description: "Some words here" }]),
    );
    await host.exec("Go", { TRIPOD_SCHEMA: box.write("large.json", { type: "object", properties }) });
    assert.is(new Set(model.requests[0].text.match(/field\d+/g)).size, 400);
    assert.match(resultsOf(model.requests[1])[0], /unsupported|not available/i);
  });
});

suite("Advisor in Codex", (test) => {
  const ask = callPlugin("advisor", "ask_advisor", {
    question: "Why?",
    evidence: [{ kind: "file", source: "schema.json" }],
  });

  async function withAdvisor(script) {
    const running = await start("advisor", script, { others: { big: "Advice." } });
    running.box.settings("advisor", { baseUrl: running.model.url, model: "big" });
    return { ...running, statuses: () => resultsOf(running.model.to().at(-1)).map((text) => JSON.parse(text).status) };
  }

  test("sends a workspace file only when the person says send", async () => {
    const { model, host, statuses } = await withAdvisor([ask, ask]);
    const [prompts, decisions] = [[], ["deny", "send"]];
    function elicit({ message }) {
      prompts.push(message + readFileSync(/^Full text: (.*)/m.exec(message)[1], "utf8"));
      return { action: "accept", content: { decision: decisions.shift() } };
    }
    await (await (await host.appServer({ elicit })).open()).say("Go");
    assert.equal([statuses(), prompts.length, model.to("big").length], [["denied", "ok"], 2, 1]);
    assert.match(prompts[1], /^Send this request[^]*"minimum":2/);
  });

  test("exec sends nothing, even with full access", async () => {
    const { model, host, statuses } = await withAdvisor([ask, "Done.", ask]);
    await host.exec("Go");
    assert.equal(statuses(), ["review_required"]);
    await host.exec("Go", {}, ["--dangerously-bypass-approvals-and-sandbox"]);
    assert.equal([statuses(), model.to("big")], [["denied"], []]);
  });
});
