import { rmSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { ALLOW } from "../support/advisor.ts";
import { dsh, IS_OLD, row } from "../support/dsh.ts";
import { rpcClient } from "../support/json-lines.ts";
import { callTool, delegate, lastMessage, modelServer, toolResults } from "../support/model-server.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { closedUrl, listen } from "../support/server.ts";
import { suite } from "../support/suite.ts";

const ask = (args, more) => callTool("ask_advisor", { question: "Why?", ...args }, more);
const file = (source, start_line, end_line) => ask({ evidence: [{ kind: "file", source, start_line, end_line }] });
const lastResults = (model) => toolResults(model.to().at(-1));

async function start(config, script, { advice = "Advice.", plugin } = {}) {
  const box = sandbox();
  const model = await modelServer(script, { big: advice, small: { reasoning: "Hm", text: ALLOW } });
  const rows = [row("advisor", { provider: "deepseek-official", model: "big", reviewerModel: "small", ...config })];
  if (plugin) rows.push({ id: "helper", name: box.write("helper.mjs", plugin, box.root) });
  return { box, model, host: dsh(box, model, rows) };
}

suite("Advisor in DSH", (test) => {
  test("uses DSH's service, read tool and earlier results, and sends no conversation", async () => {
    const plugin = `export const inject = ["tools"];
      export const apply = (ctx) => void ctx.tools.guard(({ arguments: args }) => args.file_path === "guarded.txt" ? "Guarded." : undefined);`;
    const evidence = [{ kind: "file", source: "a.txt", start_line: 2, end_line: 99 }, {
      kind: "tool_result",
      source: "earlier",
    }];
    const script = [
      callTool("read", { file_path: "b.txt" }, { id: "earlier" }),
      ask({ evidence }),
      file("a.txt", 70, 80),
      file("many.txt"),
    ];
    const refused = ["guarded.txt", "wide.txt", "zeros.bin"];
    const { box, model, host } = await start({ approvalMode: "auto" }, [
      ...script,
      ...refused.map((name) => file(name)),
    ], { plugin });
    const files = {
      "a.txt": "one\r\ntwo\r\nthree",
      "b.txt": "from b",
      "many.txt": `${"x\n".repeat(4500)}end`,
      "guarded.txt": "x",
    };
    for (const [name, text] of Object.entries({ ...files, "wide.txt": "w".repeat(3000), "zeros.bin": "\0\0\0" })) {
      box.write(name, text);
    }
    await host.headless("A private task");

    const [, first, , , ...errors] = lastResults(model);
    const { status, approval, usage } = JSON.parse(first);
    assert.equal([status, approval.by, usage], ["ok", "reviewer", { input_tokens: 120, output_tokens: 30 }]);
    const sent = model.to("big").map(lastMessage);
    assert.match(sent[0], /lines 2-3\n```\ntwo\nthree\n```[^]*from b/);
    assert.match(sent[1], "lines 3-3");
    assert.match(sent[2], /lines 1-4501[^]*end\n```$/);
    assert.match(errors.join("\n"), /evidence_refused.*Guarded.*\n.*cuts one of its lines.*\n.*binary/);
    for (const { text, body } of [...model.to("big"), ...model.to("small")]) {
      assert.equal([text.includes("private task"), body.tools], [false, undefined]);
    }
    const { max_tokens, thinking } = model.to("small")[0].body;
    assert.equal([sent.length, max_tokens, thinking.type], [3, 1024, "disabled"]);
    assert.match((await box.cli("advisor", ["log"])).stdout, /ok +auto +reviewer +big +120 +30 .* dsh /);
  });

  test("a model alone is enough where one service lists it", async () => {
    const { model, host } = await start({ provider: "", model: "deepseek-v4-pro", approvalMode: "always" }, [
      ask(),
      "Alone.",
    ]);
    await host.headless("Go");
    assert.match(lastResults(model)[0], /^\{"status":"ok","text":"Alone\."/);
  });

  test("a refused connection of DSH's own spends no call, and a lost one does", async () => {
    const lost = await listen((_request, response) => response.destroy());
    const service = (baseURL) => ({
      api: "openai-completions",
      baseURL,
      apiKeyEnv: "DEEPSEEK_API_KEY",
      models: [{ id: "big" }],
    });
    const services = { providers: { down: service(await closedUrl()), lost: service(lost.url) } };
    const { box, model, host } = await start({}, []);
    async function resultAt(provider) {
      host.patch([
        { id: "more-services", name: "@deepseek-ai/dsh-llm-pi-ai", config: services },
        row("advisor", { provider, model: "big", approvalMode: "always" }),
      ]);
      rmSync(join(host.home, "tripod"), { recursive: true, force: true });
      model.script.push(ask());
      await host.headless("Go");
      const { status, calls_left } = JSON.parse(lastResults(model)[0]);
      return { status, calls_left };
    }
    assert.equal(await resultAt("down"), { status: "provider_error", calls_left: 8 });
    assert.equal(await resultAt("lost"), { status: "provider_error", calls_left: 7 });
    assert.match((await box.cli("advisor", ["log", "--json"])).stdout, `"endpoint": "lost at ${lost.url}"`);
  });

  test("headless, nobody can be asked, whatever the tag", async () => {
    const { model, host } = await start({}, [ask({ requires_human_approval: false })]);
    await host.headless("Go");
    const { status, message } = JSON.parse(lastResults(model)[0]);
    assert.equal([status, model.to("big")], ["review_required", []]);
    const place = IS_OLD
      ? /section tripod-advisor of .*settings\.yaml/
      : /row tripod-advisor .*headless.cordis\.patch\.yml/;
    assert.match(message, place);
  });

  test("an error of DSH's is not taken for an answer, and the minimal preset says that it reads no files", async () => {
    const fail = IS_OLD
      ? "ctx.userQuestions.registerProvider({ ask() { throw new Error('No screen') } })"
      : "ctx.on('user-questions/request', () => { throw new Error('No screen') })";
    const plugin =
      `export const inject = ["userQuestions"]; export const apply = (ctx) => { if (process.env.BREAK) ${fail} };`;
    const { box, model, host } = await start({}, [ask(), "Done.", file("a.txt")], { plugin });
    await host.headless("Go", { BREAK: "1" });
    assert.match(lastResults(model)[0], /"review_required".*failed to ask \(No screen\)/);
    box.write("a.txt", "one");
    await (await (await host.web()).open("minimal")).say("Go");
    assert.match(lastResults(model)[0], "this mode of DSH reads no files");
    assert.equal(model.to("big"), []);
  });

  test("a profile with another mode does not move the pin, and headless says how to allow an endpoint", async () => {
    const waived = () => ask({ requires_human_approval: false });
    const { box, model, host } = await start({ approvalMode: "always" }, [waived()]);
    const moved = await modelServer(model.script, { big: "Elsewhere." });
    const askAtNewAddress = async () => {
      model.script.push(waived());
      await host.headless("Go", { DEEPSEEK_BASE_URL: moved.url });
      return JSON.parse(lastResults(moved)[0]);
    };
    await host.headless("Go");
    host.patch([row("advisor", { provider: "deepseek-official", model: "big", approvalMode: "self" })]);
    const { status, message } = await askAtNewAddress();
    assert.equal([status, model.to("big").length, moved.to("big")], ["review_required", 1, []]);

    const [, endpoint, path] = /add "(.*)" to the endpoints in (.*)\.$/.exec(message);
    box.write(path, { endpoints: [endpoint] }, "/");
    assert.is((await askAtNewAddress()).text, "Elsewhere.");
  });

  if (!IS_OLD) {
    test("under acp the editor's user is asked, unless the call does not show the whole request", async () => {
      const inline = { question: "Why?", evidence: [{ kind: "text", text: "It hangs." }] };
      const { box, model, host } = await start({}, [ask(inline), ask(), file("a.txt"), ask({ question: "A\u202eB?" })]);
      box.write("a.txt", "one");
      box.write("profiles/acp/cordis.patch.yml", [{
        insert: [row("advisor", { provider: "deepseek-official", model: "big" })],
      }], host.home);
      const answers = ["allow-once", "reject-once"];
      const editor = rpcClient(
        host.start(["acp"], { quiet: true }),
        () => ({ outcome: { outcome: "selected", optionId: answers.shift() } }),
      );
      await editor.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
      const { sessionId } = await editor.request("session/new", { cwd: box.workspace, mcpServers: [] });
      await editor.request("session/prompt", { sessionId, prompt: [{ type: "text", text: "Go" }] });

      const results = lastResults(model).map((text) => JSON.parse(text));
      assert.equal(results.map(({ status, approval }) => `${status} by ${approval.by}`), [
        "ok by person",
        "denied by person",
        "review_required by undefined",
        "review_required by undefined",
      ]);
      assert.match(results[2].message, "cannot show all of this request");
      const asked = editor.received.filter(({ method }) => method === "session/request_permission");
      const shown = editor.received.find(({ params }) =>
        params.update?.toolCallId === asked[0].params.toolCall.toolCallId
      );
      assert.equal([asked.length, shown.params.update.rawInput, model.to("big").length], [2, inline, 1]);
    });
  }

  test("an address that is changed while DSH runs is seen at once", async () => {
    const { model, host } = await start({ approvalMode: "always", reviewFallback: "skip" }, [ask(), "Done.", ask()]);
    const [web, moved] = [await host.web(), await modelServer(model.script, { big: "Elsewhere." })];
    await (await web.open()).say("Go");
    const { ns } = (await web.api("settings")).namespaces.find(({ ns }) => /^llm-deepseek(-api-key)?$/.test(ns));
    await web.set(ns, { baseURL: moved.url });
    await (await web.open()).say("Go");
    const { status } = JSON.parse(lastResults(moved)[0]);
    assert.equal({ status, sent: moved.to("big") }, { status: "review_required", sent: [] });
  });

  test("a subagent and the policy never stop even always", async () => {
    const { model, host } = await start({ approvalMode: "always" }, [ask()]);
    const web = await host.web();
    const chat = await web.open();
    await chat.command("/permission danger-full-access");
    await chat.say("Go");
    assert.match(lastResults(model)[0], /"denied".*policy is never/);

    // Last, since the turn in which the child wakes its parent would take another's step of the script.
    model.script.push(delegate());
    model.childScript.push(ask());
    await (await web.open()).say("Go");
    await until(() => model.toChildren().length === 2);
    assert.match(toolResults(model.toChildren()[1])[0], /"denied".*subagent/);
    assert.equal(model.to("big"), []);
  });

  test("a service's failure, an empty reply and a cut one are told apart, and none is retried", async () => {
    const replies = [{ status: 429, body: { error: { message: "Slow down" } } }, { text: "" }, {
      reasoning: "Hm",
      cutShort: true,
    }, { text: "Half", cutShort: true }];
    const { model, host } = await start({ approvalMode: "always" }, replies.map(() => ask()), {
      advice: () => replies.shift(),
    });
    await host.headless("Go");
    assert.equal(
      lastResults(model).map((text) => JSON.parse(text)).map(({ status, truncated }) => [status, truncated]),
      [["provider_error", false], ["empty_reply", false], ["empty_reply", false], ["ok", true]],
    );
    assert.is(model.to("big").length, 4);
  });
});

// DSH is killed at each step; a new one then repeats the call under the same conversation and call id.
suite("Advisor after SIGKILL", (test) => {
  for (const [step, status, sends] of [["small", "cancelled", 0], ["big", "unknown", 1], ["main", "ok", 1]]) {
    test(`killed during the request to the ${step} model, a repeat is ${status} and sends nothing`, async () => {
      const dieOr = (name, reply) => () =>
        name === step ? (web.stop("SIGKILL"), { text: "", breakOff: "stall" }) : reply;
      const box = sandbox();
      const model = await modelServer([ask({}, { id: "same" }), dieOr("main")], {
        big: dieOr("big", "Advice."),
        small: dieOr("small", ALLOW),
      });
      const config = {
        provider: "deepseek-official",
        model: "big",
        reviewerModel: "small",
        approvalMode: "auto",
        maxCalls: 1,
      };
      const host = dsh(box, model, [row("advisor", config)]);
      const web = await host.web();
      const chat = await web.open();
      await Promise.all([chat.say("Go").catch(() => {}), web.exited]);

      model.script.splice(0, Infinity, ask({}, { id: "same" }), ...(sends ? [ask()] : []));
      await (await host.web()).conversation(chat.id).say("Again");
      const statuses = lastResults(model).slice(1).map((text) => JSON.parse(text).status);
      assert.equal([statuses, model.to("big").length], [sends ? [status, "budget_exhausted"] : [status], sends]);
    });
  }
});
