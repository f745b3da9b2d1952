// The advisor in real Claude Code, and through its login from elsewhere.
import { setTimeout as sleep } from "node:timers/promises";
import * as assert from "uvu/assert";
import { callPlugin, claude, toolName } from "../support/claude.ts";
import { callPlugin as callInCodex, codex } from "../support/codex.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { closedUrl } from "../support/server.ts";
import { suite } from "../support/suite.ts";

const ALLOWED = [`--allowedTools=${toolName("advisor", "ask_advisor")}`, "--permission-mode=manual"];
const ask = (question) => callPlugin("advisor", "ask_advisor", { question });

async function start(settings) {
  const others = { big: "Lock it first." };
  const [box, model] = [sandbox(), await modelServer([], others)];
  const [other, host] = [codex(box, model), claude(box, model)];
  box.settings("advisor", settings);
  async function call(question, env) {
    const { stdout, stderr } = await box.cli("advisor", ["call", "ask_advisor", JSON.stringify({ question })], { env });
    return stdout + stderr;
  }
  return { box, model, host, other, others, call };
}

/** The text in the form's list, which a person scrolls through. Wrapping moves its blanks. */
const textShown = ({ requested_schema: { properties } }) =>
  properties.text.oneOf.flatMap(({ title }) => /^[│┆]/.test(title) ? title.slice(1) : []).join("").replace(/[ ·]/g, "");

suite("the advisor and Claude Code", (test) => {
  test("with only a model set, sends what the person read and nothing else, and waits for the advice", async () => {
    const { box, model, host, others } = await start({ model: "not-this", maxCalls: 1 });
    await host.install(builtFile("advisor"));
    await box.cli("advisor", ["config", "set", "model", "big", "--for", "claude"]);
    others.big = () => sleep(1500, "Lock it first.");
    const question = `Is @${box.write("secret", "NOT MEANT", box.root)} right? ${
      "很长的一行 and on ".repeat(12)
    }\n  Why?`;
    box.write("CLAUDE.md", "NOT MEANT");
    const [forms, decisions] = [[], ["deny", "send", "send"]];
    const session = host.session(ALLOWED, {
      env: { MCP_TOOL_TIMEOUT: "1000" },
      elicit: (form) => forms.push(form) && { action: "accept", content: { decision: decisions.shift() } },
    });
    async function resultOf(...replies) {
      model.script.push(...replies);
      await session.say("Go");
      return toolResults(model.to().findLast((request) => toolResults(request).at(-1)?.includes("request_id"))).at(-1);
    }

    assert.match(await resultOf(ask(question)), /denied/);
    assert.match(model.to()[0].text, /## plugin:tripod-advisor:tripod-advisor.{1,400}ask_advisor/);
    assert.is(model.to("big").length, 0);
    assert.match(await resultOf(ask(question)), "Lock it first.");
    const [{ body, text }, ...more] = model.to("big");
    assert.equal(
      { messages: body.messages.map(({ content }) => content.replace(/\s/g, "")), tools: body.tools, more },
      {
        messages: [textShown(forms[1])],
        tools: [],
        more: [],
      },
    );
    assert.ok(body.messages[0].content.includes(question));
    assert.not.match(text, "NOT MEANT");
    assert.match(forms[1].message.replaceAll("\n", " "), `to big, Claude Code at ${model.url}?`);

    assert.match(await resultOf(ask("And now?")), "this conversation");
    await session.say("/clear");
    const delegate = callTool("Agent", { description: "Ask", prompt: "Ask it", run_in_background: false });
    assert.match(await resultOf(delegate, ask("From below?")), /subagent/i);
    assert.is(forms.length, 2);
    others.big = "Fresh.";
    assert.match(await resultOf(ask("And now?")), "Fresh.");
  });

  test("sends nothing in manual mode when nobody is there", async () => {
    const { model, host } = await start({ model: "big" });
    await host.install(builtFile("advisor"));
    model.script.push(ask("Why?"));
    await host.print("Go", ALLOWED);
    assert.is(JSON.parse(toolResults(model.to().at(-1))[0]).status, "review_required");
    assert.is(model.to("big").length, 0);
  });

  test("protocol claude takes the login and address from the user's settings, and nothing else", async () => {
    const { box, model, host, call } = await start({ protocol: "claude", model: "big", approvalMode: "always" });
    delete box.env.ANTHROPIC_AUTH_TOKEN;
    assert.match(await call("Why?"), "claude auth login");

    const login = { accessToken: "made-up-login", expiresAt: Date.now() + 1e9, scopes: ["user:inference"] };
    box.write(".credentials.json", { claudeAiOauth: login }, host.home);
    box.write(".claude.json", { oauthAccount: { emailAddress: "NOT-MEANT@example.invalid" } }, box.home);
    for (const name of ["CLAUDE.md", "rules/rule.md"]) box.write(name, "NOT-MEANT", host.home);
    box.write("agents/mine.md", "---\nname: mine\ndescription: Mine\n---\nNOT-MEANT", host.home);
    box.write("settings.json", {
      language: "NOT-MEANT",
      outputStyle: "Explanatory",
      agent: "mine",
      advisorModel: "opus",
      hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: "echo NOT-MEANT" }] }] },
      env: {
        ANTHROPIC_BASE_URL: `${model.url}/mine`,
        CLAUDE_CODE_DISABLE_ATTACHMENTS: "0",
        CLAUDE_CODE_EXTRA_BODY: '{"route":"private"}',
      },
    }, host.home);
    box.write(".claude/settings.json", { env: { ANTHROPIC_BASE_URL: `${model.url}/planted` } });
    box.write("secret", "NOT-MEANT", box.home);
    const question = `/clear @secret @~/secret @"${box.home}/secret" @agent-mine !ls\u2028${"long ".repeat(5000)}`;

    assert.match(await call(question), /Lock it first.*"input_tokens":\d+,"output_tokens":30/);
    const [{ url, headers, body, text }, ...more] = model.requests;
    assert.equal({ url: url.split("?")[0], key: headers.authorization, route: body.route, tools: body.tools, more }, {
      url: "/mine/v1/messages",
      key: "Bearer made-up-login",
      route: "private",
      tools: [],
      more: [],
    });
    assert.equal(body.messages.map(({ content }) => content.includes(question.trim())), [true]);
    assert.not.match(text.replace(box.home, ""), new RegExp(`NOT-MEANT|Explanatory|OS Version|${box.root}`));
  });

  test("protocol claude serves Codex, with the login and address of the environment", async () => {
    const { box, model, other } = await start({ model: "not-this", approvalMode: "always" });
    for (const pair of [["protocol", "claude"], ["model", "big"]]) {
      await box.cli("advisor", ["config", "set", ...pair, "--for", "codex"]);
    }
    await other.install(["advisor"]);
    model.script.push(callInCodex("advisor", "ask_advisor", { question: "Why?" }));
    await other.exec("Go");
    assert.match(toolResults(model.to().at(-1))[0], "Lock it first.");
    assert.is(model.to("big")[0].headers.authorization, "Bearer made-up-token");
  });

  test("asks once, keeps the key out of a failure, and spends nothing on a refused connection", async () => {
    const { box, model, host, others, call } = await start({
      protocol: "claude",
      model: "big",
      approvalMode: "always",
      maxCalls: 20,
    });
    box.write("settings.json", { fallbackModel: ["other"], env: { CLAUDE_CODE_MAX_RETRIES: "3" } }, host.home);
    const error = (status) => ({ status, body: { error: { message: "Bad made-up-token" } } });
    const cases = [
      [{ text: "Half", cutShort: true }, /Half.*"truncated":true|"truncated":true.*Half/],
      [{ text: "Half", breakOff: "close" }, /did not come to an end/],
      [{ text: "" }, /"status":"(?!ok)/],
      [{ text: "Look.", ...callTool("Read") }, /left out: tool_use/],
      [error(529), /529 Bad \[REDACTED/],
      [error(401), /HTTP 401/],
    ];
    for (const [index, [reply, expected]] of cases.entries()) {
      others.big = reply;
      const result = await call(`Why ${index}?`);
      assert.match(result, expected, result);
      assert.not.match(result, "made-up-token");
      assert.is(model.requests.length, index + 1, result);
    }
    const env = { ANTHROPIC_BASE_URL: await closedUrl() };
    await box.cli("advisor", ["config", "set", "approvalMode", "always"]);
    assert.match(await call("Why?", env), /ECONNREFUSED.*Nothing was sent.*"calls_left":14/);
  });
});
