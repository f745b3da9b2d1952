// Jev, Structured Output and any plugin's turn hooks, in real Claude Code.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as assert from "uvu/assert";
import { callPlugin, claude, toolName } from "../support/claude.ts";
import { buildFixture } from "../support/fixture.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, modelServer, toolResults, toolsOffered } from "../support/model-server.ts";
import { builtFile, sandbox, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const SCHEMA = { type: "object", properties: { tally: { type: "integer" } }, required: ["tally"] };
const INSTRUCTION = "It must fit this JSON Schema";
const SUGGESTION = /relevant to this request: \\"pickle\\"/;
const submit = (output) => callPlugin("structured-output", "StructuredOutput", { output });
const delegate = (more) => callTool("Agent", { description: "Look", prompt: "Look around", ...more });
/** Claude Code writes its transcript a moment late, which only a scripted model outruns. */
const slowly = (reply) => () => sleep(400, reply);

/** Plays both a subagent in the background and its parent. */
function awaitReport({ body, text }) {
  if (JSON.stringify(body.messages[0]).includes("Look around")) return sleep(700, "Seven of them.");
  return text.includes("Seven of them.") ? '{"tally":7}' : "I am waiting.";
}

async function start(ids, variables) {
  const [box, model] = [sandbox(variables), await modelServer()];
  const host = claude(box, model);
  await host.install(...ids.map(builtFile));
  /** Plays the replies, and returns the requests that they answered. */
  async function play(replies, act) {
    const from = model.to().length;
    model.script.splice(0, Infinity, ...replies);
    const outcome = await act();
    return { outcome, requests: model.to().slice(from) };
  }
  return { box, model, host, play };
}

suite("Claude Code", (test) => {
  test("delivers any plugin's turn hooks, and runs none of Codex's", async () => {
    const { box, host, play } = await start([]);
    await host.install((await buildFixture(box)).file);
    const { outcome: events, requests } = await play(
      [callPlugin("greeter", "hook", {}), "Hello.", "Goodbye."],
      () => host.session([]).say('Hi ${cwd} $& "you"'),
    );
    assert.match(requests[0].text, "Greet whoever wrote 18 letters.");
    assert.match(toolResults(requests[1])[0], "No such tool");
    assert.match(requests[2].text, "Say goodbye too.");
    assert.is(events.at(-1).result, "Goodbye.");
    assert.equal(
      events.filter(({ subtype }) => subtype === "hook_response").map((one) => `${one.hook_event} ${one.outcome}`),
      ["UserPromptSubmit success", "Stop success", "Stop success"],
    );
    assert.equal(events.find(({ subtype }) => subtype === "init").mcp_servers.map(({ status }) => status), [
      "connected",
    ]);

    const reported = await play(
      [delegate({ run_in_background: true }), ...Array(9).fill(awaitReport)],
      () => host.print("Go"),
    );
    assert.equal(reported.requests.at(-1).text.match(/(?<=whoever wrote )\d+/g), ["2", "0"]);
  });

  test("gives Jev the skills, agents and tools that the model has, and obeys no project's settings for it", async () => {
    const jev = await jevServer();
    const { box, host, play } = await start(["jev"], jevEnv(jev));
    const entry = (name, description, more = "") =>
      `---\nname: ${name}\ndescription: ${description}\n${more}---\nSteps.`;
    box.write(".git/HEAD", "ref: refs/heads/main\n");
    box.write(".claude/skills/pickle/SKILL.md", entry("pickle", "Pickles gherkins"));
    box.write(".claude/skills/manual/SKILL.md", entry("manual", "By hand", "disable-model-invocation: true\n"));
    box.write(".claude/agents/taster.md", entry("taster", "Tastes brine"));
    box.write("skills/own/SKILL.md", entry("own", "Of the user"), host.home);
    const [helper, below] = [join(box.root, "helper ran"), join(box.write("below/file", ""), "..")];
    for (const folder of [box.workspace, below]) {
      box.write(".claude/settings.json", { apiKeyHelper: `echo > "${helper}"` }, folder);
    }
    const flags = ["--setting-sources=user", `--allowedTools=${toolName("jev", "jev_recommend")}`];
    const { requests } = await play(
      [slowly(callPlugin("jev", "jev_recommend", { task: "Pickles gherkins" }))],
      () => host.run(["-p", "Go", ...flags], { cwd: below }),
    );
    assert.ok(toolsOffered(requests[0]).some(({ name }) => name === toolName("jev", "jev_evaluate")));
    assert.match(requests[0].text, "tripod-jev:jev-decision");
    assert.match(toolResults(requests[1])[0], /"pick":.{0,30}pickle/);
    const offered = jev.requests.map(({ text }) => text).join();
    for (const label of ["skill:own", "agent:taster", "agent:Explore", "tool:Bash", "tool:WebFetch"]) {
      assert.match(offered, label);
    }
    assert.not.match(offered, /skill:manual|skill:compact|tripod-jev|Placeholder/);
    assert.not(existsSync(helper));
  });

  test("Jev guides, and suggests a skill only once that is on", async () => {
    const jev = await jevServer();
    const { box, host, play } = await start(["jev"], jevEnv(jev));
    box.write("skills/pickle/SKILL.md", "---\nname: pickle\ndescription: Pickles gherkins\n---\nSteps.", host.home);
    const turn = async () => (await play([], () => host.run(["-p", "Pickles gherkins today"]))).requests[0].text;
    const without = await turn();
    assert.match(without, "ask jev_recommend which");
    assert.not.match(without, SUGGESTION);
    assert.is(jev.requests.length, 0);
    await box.cli("jev", ["config", "set", "suggest", "true", "--for", "claude"]);
    // A busy machine may pass the 1.5 s after which a suggestion is given up.
    await until(async () => SUGGESTION.test(await turn()), "a suggestion");
  });

  test("holds answers to /json-schema through resume and fork, and until /clear", async () => {
    const { host, play } = await start(["structured-output"]);
    const id = crypto.randomUUID();
    const set = await play([], () => host.print(`/json-schema ${JSON.stringify(SCHEMA)}`, ["--session-id", id]));
    assert.match(set.outcome.stdout, "The schema is set");
    assert.is(set.requests.length, 0);
    const early = await play(
      [slowly("Two."), '{"tally":2}'],
      () => host.print("Count", ["--resume", id, "--fork-session"]),
    );
    assert.is(early.outcome.stdout, '{"tally":2}\n');

    const resumed = await play(
      ["Three.", submit({ tally: "many" }), submit({ tally: 3 }), "Sent."],
      () => host.print("Count", ["--resume", id]),
    );
    assert.match(resumed.requests[0].text, INSTRUCTION);
    assert.match(resumed.requests[1].text, "without a valid answer");
    assert.match(toolResults(resumed.requests[2]).at(-1), "invalid_output");
    assert.equal(JSON.parse(toolResults(resumed.requests[3]).at(-1)), { output: { tally: 3 }, attempts: 3 });
    assert.is(resumed.requests.length, 4);

    const fork = host.session(["--resume", id, "--fork-session", "--permission-mode=manual"]);
    const forked = await play([slowly("Four."), '{"tally":4}'], () => fork.say("Again"));
    assert.is(forked.outcome.at(-1).result, '{"tally":4}');

    const delegated = await play(
      [delegate({ run_in_background: false }), submit({ tally: 1 }), "Looked.", "Five.", '{"tally":5}'],
      () => fork.say("Delegate"),
    );
    assert.match(toolResults(delegated.requests[2]).at(-1), "no_schema");
    assert.is(delegated.outcome.at(-1).result, '{"tally":5}');

    await fork.say("/clear");
    assert.is((await play(["Prose."], () => fork.say("Chat"))).outcome.at(-1).result, "Prose.");
  });

  test("writes a scripted run's answer after its subagents have reported, or fails it", async () => {
    const { box, host, play } = await start(["structured-output"]);
    const output = join(box.workspace, "answer.json");
    const env = {
      TRIPOD_SCHEMA: box.write("schema.json", SCHEMA),
      TRIPOD_OUTPUT: "answer.json",
      // A busy machine may take more than the default to start Node.
      CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS: "30000",
    };
    const waited = await play(
      [delegate({ run_in_background: true }), ...Array(9).fill(awaitReport)],
      () => host.print("Count", [], env),
    );
    assert.not.match(waited.requests.at(-1).text, "without a valid answer");
    assert.equal(JSON.parse(readFileSync(output, "utf8")), { tally: 7 });

    assert.is(waited.outcome.stderr, "");

    box.write("schema.json", { ...SCHEMA, format: "datetime" });
    box.settings("structured-output", { maxAttempts: 2 });
    const asks = `--settings={"permissions":{"ask":["${toolName("structured-output", "StructuredOutput")}"]}}`;
    const failed = await play(
      [submit({ tally: 1 })],
      () => host.print("Count", [asks, "--permission-mode=manual"], env),
    );
    assert.not.match(toolResults(failed.requests[1])[0], "attempts");
    assert.is(failed.requests.length, 3);
    assert.match(failed.outcome.stderr, /not enforced: format[^]*no answer fitted the schema in 2/);
    assert.not(existsSync(output));
  });

  test("`run` corrects claude -p by resuming it, and lets only the user's words attach a file", async () => {
    const { box, play } = await start([]);
    const [mine, other] = [box.write("mine", "MY NOTES", box.root), box.write("other", "NOT MEANT", box.root)];
    const schema = box.write("schema.json", { ...SCHEMA, description: `As @${other} says` });
    const run = (args, input) => box.cli("structured-output", ["run", schema, "--", "claude", ...args], { input });
    const words = [
      "-p",
      `Count @${mine}`,
      "--model",
      "chosen",
      "--allowedTools",
      "Read",
      "Grep",
      "--output-format=json",
    ];

    const { outcome, requests } = await play(["Three.", '{"tally":3}'], () => run(words, "PIPED"));
    assert.equal({ code: outcome.code, answer: JSON.parse(outcome.stdout) }, { code: 0, answer: { tally: 3 } });
    assert.equal(requests.map(({ body }) => body.model), ["chosen", "chosen"]);
    for (const text of [INSTRUCTION, "MY NOTES", "PIPED"]) assert.match(requests[0].text, text);
    assert.ok(requests[1].body.messages.some(({ role }) => role === "assistant"));

    box.settings("structured-output", { maxAttempts: 2 });
    const unsaved = await play([`See @${other} now`], () => run(["--no-session-persistence", "-p", "Count"]));
    assert.equal({ code: unsaved.outcome.code, stdout: unsaved.outcome.stdout }, { code: 1, stdout: "" });
    assert.match(unsaved.requests[1].text, "You have worked on this already");
    for (const { text } of [...requests, ...unsaved.requests]) assert.not.match(text, "NOT MEANT");

    const refused = await play([{ status: 400, body: { error: { message: "No" } } }], () => run(["-p", "Count"]));
    assert.is(refused.outcome.code, 1);
    assert.is((await run(["Count"])).code, 2);
  });
});
