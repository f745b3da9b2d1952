import { Buffer } from "node:buffer";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import process from "node:process";
import * as assert from "uvu/assert";
import { ALLOW } from "../support/advisor.ts";
import { callPlugin, codex } from "../support/codex.ts";
import { callTool, modelServer, toolResults, toolsOffered } from "../support/model-server.ts";
import { builtFile, sandbox, until } from "../support/sandbox.ts";
import { listen } from "../support/server.ts";
import { suite } from "../support/suite.ts";
import { atTerminal, terminal } from "../support/terminal.ts";

const MODEL = "gpt-6.3-astra";
const CLAIMS = { exp: 4e9, "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "a" } };
const TOKEN = `e30.${Buffer.from(JSON.stringify(CLAIMS)).toString("base64url")}.made-up`;

const ask = (args) => callPlugin("advisor", "ask_advisor", { question: "Why?", ...args });
const textsIn = ({ body }) => body.input.flatMap(({ content = [] }) => content.map(({ text }) => text));
const callOnce = async (box) =>
  JSON.parse((await box.cli("advisor", ["call", "ask_advisor", '{"question":"Why?"}'])).stdout);

suite("Advisor through Codex's login", (test) => {
  test("sends the approved text alone, leaves the login as it is, and refuses a keyring", async () => {
    const [box, model] = [sandbox(), await modelServer([], { [MODEL]: "Advice." })];
    const { home } = codex(box, model);
    const config = `openai_base_url = "${model.url}/v1"\nchatgpt_base_url = "${model.url}/account"
developer_instructions = "PRIVATE"\nanalytics.enabled = false\nfeatures.plugins = false\n`;
    box.write("config.toml", config, home);
    const tokens = { id_token: TOKEN, access_token: TOKEN, refresh_token: "made-up", account_id: "a" };
    const login = JSON.stringify({ auth_mode: "chatgpt", tokens, last_refresh: new Date().toISOString() });
    const loginFile = box.write("auth.json", login, home);
    for (const folder of [home, box.workspace]) {
      box.write("AGENTS.md", "PRIVATE", folder);
    }
    box.write(".agents/skills/mine/SKILL.md", "---\nname: mine\ndescription: PRIVATE\n---\nPRIVATE", box.home);
    box.settings("advisor", { protocol: "codex", model: MODEL, approvalMode: "always" });

    const asked = await box.cli("advisor", ["ask", "/review @AGENTS.md $mine"]);
    assert.equal([asked.stderr, asked.stdout], ["", "Advice.\n"]);
    const requests = model.requests.filter(({ url }) => url.endsWith("/responses"));
    assert.equal(requests.map(({ headers }) => headers.authorization), [`Bearer ${TOKEN}`]);
    const [{ text, body }] = requests;
    assert.not.match(text, "PRIVATE");
    assert.equal([toolsOffered({ body }), body.input.flatMap(({ tools = [] }) => tools)], [[], []]);
    const texts = textsIn({ body });
    assert.equal(texts.filter((text) => !text.startsWith("You advise a coding agent")), [
      "## Question\n```\n/review @AGENTS.md $mine\n```",
    ]);
    assert.is(readFileSync(loginFile, "utf8"), login);
    const { consultations } = JSON.parse((await box.cli("advisor", ["log", "--json", "--since", "1h"])).stdout);
    assert.is(consultations[0].endpoint, `Codex at ${model.url}/v1`);
    assert.match((await box.cli("advisor", ["doctor", "--online"])).stdout, `${MODEL} answered in`);
    assert.match((await box.cli("advisor", ["prune", "0"])).stdout, "Deleted 1 record ");

    box.write("config.toml", `cli_auth_credentials_store = "keyring"\n${config}`, home);
    assert.match((await box.cli("advisor", ["ask", "Why?"])).stderr, /not_configured.*keyring/);
  });

  test("inside Codex a model alone is enough, with its provider, approval and budget", async () => {
    const question = "/review @AGENTS.md $mine";
    const [box, model] = [sandbox(), await modelServer([ask(), ask({ question }), ask()], { big: "Advice." })];
    const host = codex(box, model);
    await host.install(["advisor"]);
    box.write("AGENTS.md", "PRIVATE");
    box.settings("advisor", { model: "another", maxCalls: 1 });
    await box.cli("advisor", ["config", "set", "model", "big", "--for", "codex"]);
    const [prompts, decisions] = [[], ["deny", "send"]];
    const elicit = (
      { message },
    ) => (prompts.push(message), { action: "accept", content: { decision: decisions.shift() } });
    await (await (await host.appServer({ elicit })).open()).say("PRIVATE");

    assert.match(model.to()[0].text, "Call ask_advisor for a stronger model");
    const statuses = toolResults(model.to().at(-1)).map((text) => /"status":"(\w+)"/.exec(text)[1]);
    assert.equal([statuses, prompts.length], [["denied", "ok", "budget_exhausted"], 2]);
    assert.match(prompts[1].split("\n")[0], `to big, Codex at ${model.url}/v1?`);
    const [request, ...more] = model.to("big");
    assert.equal([more, toolsOffered(request), request.text.includes("PRIVATE")], [[], [], false]);
    assert.is(textsIn(request).at(-1), `## Question\n\`\`\`\n${question}\n\`\`\``);
    const [, sent] = JSON.parse((await box.cli("advisor", ["log", "--json"])).stdout).consultations;
    assert.equal([sent.harness, sent.project, sent.usage.output_tokens], ["codex", box.workspace, 30]);
  });

  test("a provider's key, the reviewer, cancelling and the pins work as over HTTP", async () => {
    const replies = ["Advice.", { text: "Half", breakOff: "stall" }];
    const [box, model, moved] = [
      sandbox(),
      await modelServer([], { big: () => replies.shift(), small: ALLOW }),
      await modelServer(),
    ];
    const { home } = codex(box, model);
    const config = `${readFileSync(`${home}/config.toml`, "utf8")}env_key = "STAND_IN_KEY"\n`;
    box.write("config.toml", config, home);
    box.settings("advisor", { protocol: "codex", model: "big", reviewerModel: "small", approvalMode: "auto" });
    const call = () => callOnce(box);
    assert.match((await call()).message, /Put STAND_IN_KEY=<key> in /);

    box.write(".env", "STAND_IN_KEY=made-up-provider-key\n", home);
    const { text, approval, calls_left } = await call();
    assert.equal([text, approval.by, calls_left], ["Advice.", "reviewer", 7]);
    assert.equal(model.requests.map(({ body, headers }) => `${body.model} ${headers.authorization}`), [
      "small Bearer made-up-provider-key",
      "big Bearer made-up-provider-key",
    ]);

    const { child, exited } = box.start(process.execPath, [builtFile("advisor"), "ask", "Why?"]);
    await until(() => model.to("big").length === 2);
    child.kill("SIGINT");
    assert.match((await exited).stderr, "Cancelled after sending");
    await until(() => model.to("big")[1].closed);

    box.write("config.toml", config.replace(model.url, moved.url), home);
    const held = await call();
    assert.equal([held.status, held.calls_left, moved.requests], ["review_required", 6, []]);
  });

  test("tells length, refusal and failure apart, and a refused connection spends nothing", async () => {
    const reasons = ["max_output_tokens", "content_filter"];
    const service = await listen((_request, response) => {
      if (reasons.length === 0) return response.destroy();
      const item = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Half" }] };
      const events = [
        { type: "response.output_item.done", item },
        { type: "response.incomplete", response: { id: "r", incomplete_details: { reason: reasons.shift() } } },
      ];
      response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
    });
    const box = sandbox();
    codex(box, service);
    box.settings("advisor", { protocol: "codex", model: "big", approvalMode: "always" });
    async function call() {
      const { status, truncated, calls_left } = await callOnce(box);
      return [status, truncated, calls_left];
    }
    assert.equal([await call(), await call(), await call()], [["ok", true, 7], ["refused", true, 6], [
      "provider_error",
      false,
      5,
    ]]);
    await once(service.server.close(), "close");
    assert.equal(await call(), ["provider_error", false, 5]);
  });

  test("a tool call ends the reply, and is not answered", async () => {
    const reply = { text: "Let me look.", ...callTool("shell"), breakOff: "stall" };
    const [box, model] = [sandbox(), await modelServer([], { big: reply })];
    codex(box, model);
    box.settings("advisor", { protocol: "codex", model: "big", approvalMode: "always", timeoutMs: 20_000 });
    const { status, text } = await callOnce(box);
    assert.equal({ status, text, requests: model.to("big").length }, {
      status: "provider_error",
      text: reply.text,
      requests: 1,
    });
  });

  atTerminal(test, "the prompt fits Codex's terminal at 80×24", async () => {
    const text = `password = "hunter2hunter2"; mail ann.lee@gmail.com\n${`${"long words ".repeat(20)}\n`.repeat(100)}`;
    const calls = [
      ask({ evidence: [{ kind: "text", text }] }),
      ask({ question: `${"为什么？".repeat(30)}\n`.repeat(30) }),
    ];
    const [box, model] = [
      sandbox(),
      await modelServer([], {
        // Not a script, which the request for the thread's title would also draw on.
        scripted: (request) => request.text.includes("ask_advisor") && calls[toolResults(request).length] || "Done.",
        small: {
          input: 9000,
          text: JSON.stringify({ decision: "ask", reason: "It holds much more than it needs. ".repeat(20) }),
        },
        big: "Advice.",
      }),
    ];
    const host = codex(box, model);
    await host.install(["advisor"]);
    appendFileSync(
      `${host.home}/config.toml`,
      `\n[projects.${JSON.stringify(box.workspace)}]\ntrust_level = "trusted"\n`,
    );
    box.settings("advisor", { model: "big", approvalMode: "auto", reviewerModel: "small" });
    // A daemon would outlive the test.
    const { shows, press } = await (await terminal(box))("codex --no-daemon -a on-request Go");
    const screen = await shows(/Send this request[^]*submit/);
    assert.match(screen, /bytes\) to big, Codex at[^]*Warning[^]*Full text:[^]*Only the start[^]*1\. deny[^]*2\. send/);
    await press("Enter");
    await shows(
      /Send this request[^]*did not allow it: "It holds[^]*Full text:[^]*Only the start[^]*1\. deny[^]*2\. send/,
    );
    await press("Down", "Enter");
    await shows(/Done\./);
    assert.equal(model.to("big").map(({ text }) => text.includes("为什么")), [true]);
  });
});
