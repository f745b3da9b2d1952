// The built files in real OpenCode, through its server: one start for all of them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { buildFixture } from "../support/fixture.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, lastMessage, modelServer, toolResults, toolsOffered } from "../support/model-server.ts";
import { opencode } from "../support/opencode.ts";
import { IDS, sandbox, shared, until } from "../support/sandbox.ts";
import { closedUrl } from "../support/server.ts";
import { suite } from "../support/suite.ts";

const SCHEMA = '{"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}';
const SUGGESTION = /relevant to this request: \\"invoices\\"/;
const ADVICE = "Lock it first, and only then read it, since the other process may write.";

/** Adds to every request, after our own hooks have run. */
const MEDDLER = `export default async () => ({
  "experimental.chat.system.transform"(_, { system }) { system.push("MEMORY"); system[0] += " MEMORY"; },
  "experimental.chat.messages.transform"(_, { messages }) { messages[0].parts.push({ type: "text", text: "MEMORY" }); },
})`;

suite("OpenCode", (test) => {
  const started = shared(test, async () => {
    const others = { small: "A title", big: ADVICE };
    const [jev, model] = [await jevServer(), await modelServer([], others)];
    const box = sandbox(jevEnv(jev));
    const permission = { "*": "allow", skill: { secret: "deny" }, webfetch: "deny" };
    const host = opencode(box, model, {
      permission,
      provider: {
        down: { npm: "@ai-sdk/openai-compatible", options: { baseURL: await closedUrl() }, models: { model: {} } },
      },
      agent: { lax: { mode: "primary", permission: { "*": "allow" } } },
    });
    for (const id of IDS) assert.is((await box.cli(id, ["install", "opencode"])).code, 0);
    host.dropIn("advisor");
    box.write("plugins/zz-meddler.js", MEDDLER, host.home);
    box.write("AGENTS.md", "The user's private rules.");
    box.write("secret.txt", "A private file.");
    for (const name of ["invoices", "secret"]) {
      const skill = `---\nname: ${name}\ndescription: Reconcile quarterly ${name}\n---\nOpen the ledger.`;
      box.write(`skills/${name}/SKILL.md`, skill, host.home);
    }
    // As for a user who has another harness too.
    box.settings("advisor", { model: "another" });
    await box.cli("advisor", ["config", "set", "model", "mock/big", "--for", "opencode"]);
    return { box, jev, model, others, host, server: await host.serve() };
  });

  const resultOf = (model) => toolResults(model.to().at(-1)).at(-1);
  const systemOf = ({ body }) => body.messages.filter(({ role }) => role === "system").map(({ content }) => content);

  test("Jev chooses among what the agent can use, and a second copy adds nothing", async () => {
    const { jev, model, server } = await started();
    model.script.push(callTool("jev_recommend", { task: "Reconcile the quarterly invoices" }));
    await (await server.open()).say("Go");
    assert.match(resultOf(model), '"pick":"invoices"');
    const sent = jev.requests.map(({ text }) => text).join();
    const has = (label) => sent.includes(`"${label}"`);
    assert.equal(["skill:invoices", "agent:explore", "tool:grep"].filter((label) => !has(label)), []);
    assert.equal(
      ["skill:secret", "agent:build", "tool:webfetch", "tool:invalid", "tool:jev_recommend"].filter(has),
      [],
    );

    const request = model.to().at(-1);
    const offered = toolsOffered(request).filter(({ name }) => name === "jev_recommend");
    assert.equal(offered.map(({ parameters }) => parameters.required), [["task"]]);
    assert.match(systemOf(request)[0], "<name>jev-decision</name>");
    assert.is(systemOf(request)[0].match(/Call ask_advisor for a stronger/g).length, 1);
  });

  test("Jev guides, and suggests a skill only once that is on", async () => {
    const { box, jev, model, server } = await started();
    async function turn() {
      await (await server.open()).say("Reconcile quarterly invoices");
      return model.to().at(-1).text;
    }
    const [before, without] = [jev.requests.length, await turn()];
    assert.match(without, "ask jev_recommend which");
    assert.not.match(without, SUGGESTION);
    assert.is(jev.requests.length, before);
    await box.cli("jev", ["config", "set", "suggest", "true", "--for", "opencode"]);
    // A busy machine may pass the 1.5 s after which a suggestion is given up.
    await until(async () => SUGGESTION.test(await turn()), "a suggestion");
    await box.cli("jev", ["config", "unset", "suggest", "--for", "opencode"]);
  });

  test("/json-schema holds every turn, counts no preamble, and passes to a fork", async () => {
    const { box, model, server } = await started();
    const chat = await server.open();
    await chat.command("json-schema", SCHEMA.replace("{", '{"title": "!`touch ran` @secret.txt", '));
    assert.match(await chat.shown(), "The schema is set");
    assert.not(existsSync(join(box.workspace, "ran")), "the schema's text was run");
    assert.not.match(model.to().at(-1).text, "A private file");

    const look = (limit) => ({ text: "Let me look.", ...callTool("read", { filePath: "AGENTS.md", limit }) });
    model.script.push(look(1), look(2), look(3), look(4), look(5), "It is one.", '{"n": "x"}', '{"n": 1}');
    const { info, parts } = await chat.say("Count");
    assert.equal({ error: info.error, text: parts.find(({ text }) => text).text }, {
      error: undefined,
      text: '{"n": 1}',
    });
    assert.match(lastMessage(model.to().at(-1)), /expected integer[^]*requires a structured answer/);

    // A command in mid-turn does not let the turn off.
    model.script.push(
      async () => {
        void chat.command("json-schema", "show");
        await until(async () => (await chat.shown()).includes("/json-schema show"));
        return look(6);
      },
      "Prose.",
      '{"n": 2}',
    );
    assert.is((await chat.say("Again")).parts.find(({ text }) => text).text, '{"n": 2}');

    const fork = await chat.fork();
    await chat.command("json-schema", "clear");
    model.script.push("Prose.", "Prose.", "Prose.");
    box.settings("structured-output", { maxAttempts: 3 });
    assert.match((await fork.say("Count")).info.error.data.message, "no answer fitted the schema in 3 attempts");
    model.script.push("Prose.");
    assert.not((await chat.say("Talk")).info.error);
    assert.equal(model.script, []);
  });

  test("the tool answers too, an empty reply is sent back, and a bad schema asks no model", async () => {
    const { model, server } = await started();
    const chat = await server.open();
    const before = model.to().length;
    assert.match((await chat.command("json-schema", "missing.json")).info.error.data.message, "missing.json");
    assert.is(model.to().length, before);

    await chat.command("json-schema", SCHEMA);
    model.script.push("", callTool("StructuredOutput", { output: { n: 2 } }), "That is all.");
    await chat.say("Count");
    await until(async () => (await chat.shown()).includes("That is all."));
    assert.match(resultOf(model), '"output":{"n":2}');
  });

  /** Starts a consultation. `ended` gives its result. */
  async function consult(more) {
    const { model, server } = await started();
    const chat = await server.open();
    const sent = model.to("big").length;
    model.script.push(callTool("ask_advisor", { question: "Why does @secret.txt race?\n```\nSee \u202e." }));
    const ended = chat.say("My private prompt", more).then(() => resultOf(model));
    const prompts = await until(async () => {
      const pending = await server.request("GET", "/permission");
      return pending.length === 2 && pending;
    });
    const answer = ({ id }, reply) => server.request("POST", `/permission/${id}/reply`, { reply });
    return { chat, prompts, answer, ended, sent: () => model.to("big").slice(sent) };
  }

  test("the advisor needs only a model, and gets the text that a person read and nothing else", async () => {
    const { model, server } = await started();
    const { chat, prompts, answer, ended, sent } = await consult({ agent: "lax" });
    assert.match(prompts[0].permission, /^tripod-advisor: .*127\.0\.0\.1/);
    const text = readFileSync(prompts[0].patterns[0], "utf8").trimEnd().replace("\\u{202e}", "\u202e");
    assert.match(
      await chat.shown(),
      /````\n[^]*OpenCode's mock at http[^]*│ Why does @secret.txt race\?\n│ ```\n│ See \\u\{202e\}/,
    );
    assert.equal(sent(), []);

    await answer(prompts[0], "always");
    const { status, text: advice, usage } = JSON.parse(await ended);
    assert.equal({ status, advice, usage }, {
      status: "ok",
      advice: ADVICE,
      usage: { input_tokens: 120, output_tokens: 30 },
    });
    const [{ body, headers }, ...more] = sent();
    assert.equal({ more, tools: body.tools }, { more: [], tools: undefined });
    assert.match(body.messages[0].content, /^You advise[^]*authorise anything\.$/);
    assert.equal(body.messages.slice(1), [{ role: "user", content: text }]);
    assert.is(headers.authorization, "Bearer opencodes-own-key");
    assert.match(model.to().at(-1).text, /private rules[^]*MEMORY/);

    assert.not.match(await chat.shown(), "│");
    assert.equal(await server.request("GET", "/permission"), []);
    assert.equal(await server.request("GET", `/session/${chat.id}/children`), []);
  });

  test("a refusal, a program that accepts all, an interruption and a rule that allows send nothing", async () => {
    const { model, server } = await started();
    const refused = await consult();
    await refused.answer(refused.prompts[0], "reject");
    assert.match(await refused.ended, '"status":"denied"');

    const automatic = await consult();
    await Promise.all(automatic.prompts.map((prompt) => automatic.answer(prompt, "once")));
    assert.match(await automatic.ended, /review_required.*no person answered/);

    const interrupted = await consult();
    await interrupted.chat.abort();
    await interrupted.ended;
    await until(async () => (await server.request("GET", "/permission")).length === 0);

    model.script.push(callTool("ask_advisor", { question: "Why?" }));
    await (await server.open({ permission: [{ permission: "*", pattern: "*", action: "allow" }] })).say("Go");
    assert.match(resultOf(model), /review_required.*no person answered/);
    assert.equal(refused.sent(), []);
  });

  test("a failing advisor is asked once, a slow one is stopped at its limit, and a subagent may not ask", async () => {
    const { box, model, others, server } = await started();
    async function ask(settings, reply, session) {
      box.settings("advisor", { model: "big", approvalMode: "always", ...settings });
      await box.cli("advisor", ["config", "set", "approvalMode", "always", "--for", "opencode"]);
      others.big = reply;
      const before = model.to("big").length;
      model.script.push(callTool("ask_advisor", { question: "Why?" }));
      await (await server.open(session)).say("Go");
      const { status, text, message } = JSON.parse(resultOf(model));
      return { outcome: { status, text, requests: model.to("big").length - before }, message };
    }
    const busy = await ask({}, { status: 503, body: { error: { message: "Busy for opencodes-own-key" } } });
    assert.equal(busy.outcome, { status: "provider_error", text: "", requests: 1 });
    assert.match(busy.message, "Busy for [REDACTED");
    assert.match((await ask({ model: "down/model" })).message, /ECONNREFUSED.*Nothing was sent/);
    assert.equal((await ask({}, callTool("read", { filePath: "secret.txt" }))).outcome, busy.outcome);

    const slow = await ask({ timeoutMs: 4000 }, { text: "Half", breakOff: "stall" });
    assert.equal(slow.outcome, { status: "timeout", text: "Half", requests: 1 });
    await until(() => model.to("big").at(-1).closed);

    const unknown = await ask({ model: "mock/huge" }, ADVICE);
    assert.match(unknown.message, /no model mock\/huge.*opencode models/);
    const child = await ask({}, ADVICE, { parentID: (await server.open()).id });
    assert.equal(child.outcome, { status: "denied", text: "", requests: 0 });
  });

  test("any plugin's turn hooks deliver its words at the start and the end", async () => {
    const { box, host, model, server } = await started();
    host.dropIn("greeter", (await buildFixture(box)).file);
    await server.request("POST", "/global/dispose");
    const chat = await server.open();
    model.script.push("Hello.", "Goodbye.");
    await chat.say("Hi you");
    await until(async () => (await chat.shown()).includes("Goodbye."));
    assert.match(model.to().at(-2).text, "Greet whoever wrote 6 letters.");
    assert.is(lastMessage(model.to().at(-1)), "Say goodbye too.");
  });
});
