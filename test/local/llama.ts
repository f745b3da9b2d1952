// The built plugins against a real llama.cpp on loopback. Not named *.test.ts, so that `npm test` leaves it out.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as assert from "uvu/assert";
import { lowerSchema } from "../../src/harnesses/dsh/lower.ts";
import { mcpClient } from "../support/json-lines.ts";
import { IDS, onCleanup, sandbox, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";
import { install, MODEL, SERVER, templateFile } from "./install.ts";

install();

async function llamaServer(...flags) {
  const child = spawn(SERVER, [
    "-m",
    MODEL,
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "-t",
    "1",
    "-np",
    "1",
    "--temp",
    "0",
    ...flags,
  ]);
  const closed = once(child, "close");
  const stop = () => (child.kill(), closed);
  onCleanup(stop);
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => log += text);
  const url = await until(() => {
    assert.is(child.exitCode, null, log);
    return /listening on (http:\S+)/.exec(log)?.[1];
  });
  return { url, finalLog: () => stop().then(() => log) };
}

/** Each tool as MCP clients get it, and as DSH does. */
async function ourTools() {
  const box = sandbox();
  const lists = await Promise.all(IDS.map(async (id) => (await mcpClient(box, id)).request("tools/list")));
  return lists.flatMap(({ tools }) => tools).flatMap(({ name, inputSchema }) =>
    [inputSchema, lowerSchema(inputSchema).schema].map((parameters) => ({ name, parameters }))
  );
}

/** The tools that the server refuses, and whether it failed to compile any, which only its log says. */
async function compile(template, tools) {
  // The grammar is built before the prompt is read, so a context that is too small would hide its faults.
  const server = await llamaServer("-c", "8192", "--chat-template-file", templateFile(template));
  const refused = [];
  for (const tool of tools) {
    const response = await fetch(`${server.url}/v1/chat/completions`, {
      method: "POST",
      body: JSON.stringify({
        messages: [{ role: "user", content: "Go." }],
        tools: [{ type: "function", function: { description: "A tool.", ...tool } }],
        max_tokens: 1,
      }),
    });
    const text = await response.text();
    if (!response.ok) refused.push(`${tool.name}: ${text}`);
  }
  return { refused, grammarFailed: /failed to parse grammar/.test(await server.finalLog()) };
}

suite("llama.cpp", (test) => {
  for (const template of ["qwen2_5", "gptoss"]) {
    test(`compiles every tool definition with the ${template} template`, async () => {
      assert.equal(await compile(template, await ourTools()), { refused: [], grammarFailed: false });
    });
  }

  test("this check sees both kinds of fault", async () => {
    const tool = (name, rule) => ({
      name,
      parameters: { type: "object", properties: { a: { type: "array", ...rule } } },
    });
    const faulty = [
      tool("pattern", { items: { type: "string", pattern: "\\S" } }),
      tool("limit", { items: { type: "string", maxLength: 8000 } }),
    ];
    const { refused, grammarFailed } = await compile("qwen2_5", faulty);
    assert.match(refused[0], /^pattern/);
    assert.is(grammarFailed, true);
  });

  for (const protocol of ["openai", "openai-responses", "anthropic"]) {
    test(`gives the advisor a whole and a cut reply over ${protocol}`, async () => {
      async function ask(maxOutputTokens, ...flags) {
        const box = sandbox();
        const { url: baseUrl } = await llamaServer("-c", "2048", ...flags);
        box.settings("advisor", { protocol, baseUrl, model: "small", approvalMode: "always", maxOutputTokens });
        const client = await mcpClient(box, "advisor");
        const { status, truncated, text, usage } = await client.call("ask_advisor", {
          question: "Is Paris in France?",
        });
        return { status, truncated, hasText: /\w/.test(text), filledLimit: usage?.output_tokens === maxOutputTokens };
      }
      // Left to itself so small a model may ramble or stop at once, so the server decides where it ends.
      const oneSentence = ["--grammar", 'root ::= [A-Za-z ]{3,40} "."'];
      assert.equal(await ask(512, ...oneSentence), {
        status: "ok",
        truncated: false,
        hasText: true,
        filledLimit: false,
      });
      assert.equal(await ask(128, "--ignore-eos"), { status: "ok", truncated: true, hasText: true, filledLimit: true });
    });
  }
});
