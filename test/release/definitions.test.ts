// Every tool definition of our own compiles to a local model's grammar. Users' schemas are held in the lowering tests.
import process from "node:process";
import { assertObjectJsonSchema } from "@deepseek-ai/dsh-tools";
import * as assert from "uvu/assert";
import { asset } from "../../src/harnesses/dsh/build.ts";
import { servicePackage } from "../../src/harnesses/ipollowork/packages.ts";
import { builtOf, ORIGIN, PLUGINS } from "../support/downloads.ts";
import { grammarFaults } from "../support/grammar.ts";
import { mcpClient } from "../support/json-lines.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const TAKES_NOTHING = /(status|check.connection)$/;

function assertCompile(definitions, count) {
  assert.is(definitions.length, count);
  for (const [name, parameters] of definitions) {
    assert.equal(grammarFaults(parameters, { takesNothing: TAKES_NOTHING.test(name) }), [], name);
  }
}

async function listTools(box, { id, turns }) {
  const command = [process.execPath, builtFile(id), "mcp", ...(turns ? ["--hooks"] : [])];
  return (await (await mcpClient(box, id, { command })).request("tools/list")).tools;
}

suite("tool definitions", (test) => {
  test("the rule finds each fault that llama.cpp showed", () => {
    const faulty = [
      { type: "string", pattern: "\\S" },
      { type: "string", maxLength: 8000 },
      { type: "array", items: { type: "string" }, maxItems: 5000 },
      { type: "object", properties: {} },
      { type: "array", items: {} },
      { default: { $ref: "x" } },
      { type: "object", properties: { "a]": { type: "string" } }, additionalProperties: true },
    ];
    for (const p of faulty) {
      assert.is(grammarFaults({ properties: { p: { oneOf: [p] } } }).length, 1, JSON.stringify(p));
    }
  });

  test("compile as MCP lists them", async () => {
    const tools = (await Promise.all(PLUGINS.map((plugin) => listTools(sandbox(), plugin)))).flat();
    assertCompile(tools.map(({ name, inputSchema }) => [name, inputSchema]), 9);
  });

  test("compile as DSH gets them, within its subset", async () => {
    const assets = await Promise.all(PLUGINS.map((plugin) => asset({ ...builtOf(plugin), folder: "" }, ORIGIN)));
    const definitions = assets.flatMap(({ parameters }) => Object.entries(parameters));
    assertCompile(definitions, 7);
    for (const [, parameters] of definitions) assertObjectJsonSchema(parameters);
    assert.equal(Object.fromEntries(definitions).jev_status, { type: "object", properties: {} });
  });

  test("compile as iPolloWork lists them", () => {
    const actions = PLUGINS.flatMap((plugin) => servicePackage(builtOf(plugin), ORIGIN).manifest.resources)
      .flatMap(({ actions }) => actions ?? []);
    assertCompile(actions.map(({ id, inputSchema }) => [id, inputSchema]), 7);
  });

  test("over MCP hold the user's schema only as text", async () => {
    const [box, plugin] = [sandbox(), PLUGINS.find(({ turns }) => turns?.answer)];
    box.env.TRIPOD_SCHEMA = box.write("schema.json", { properties: { a: { type: "string", pattern: "\\S" } } });
    const [[told], [plain]] = [await listTools(box, plugin), await listTools(sandbox(), plugin)];
    assert.equal(told.inputSchema, plain.inputSchema);
    assert.match(told.description, '{"properties":{"a":');
  });

  test("leave out limits that the call still enforces", async () => {
    const evidence = [{ kind: "file", source: "a".repeat(1001) }];
    const calls = [
      ["jev", "jev_recommend", { task: " " }, "task must not be empty"],
      ["jev", "jev_recommend", { task: "a".repeat(8001) }, "<=8000"],
      ["jev", "jev_recommend", { task: "a", candidates: Array(5001).fill({ name: "a" }) }, "<=5000"],
      ["advisor", "ask_advisor", { question: "\n" }, "question must not be empty"],
      ["advisor", "ask_advisor", { question: "a", evidence }, "<=1000"],
    ];
    for (const [id, tool, args, fault] of calls) {
      assert.match((await (await mcpClient(sandbox(), id)).call(tool, args)).error, fault);
    }
  });
});
