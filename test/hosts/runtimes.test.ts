// The built files on each runtime, with the official MCP SDK's client as the judge of the protocol.
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as assert from "uvu/assert";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { modelServer } from "../support/model-server.ts";
import { DENO, RUNTIMES } from "../support/runtimes.ts";
import { builtFile, onCleanup, sandbox } from "../support/sandbox.ts";
import { certificate } from "../support/server.ts";
import { ROOT } from "../../.ci/setup.mjs";
import { suite } from "../support/suite.ts";

for (const [name, [command, ...flags]] of Object.entries(RUNTIMES)) {
  const connect = async (box, id) => {
    const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: { form: {} } } });
    client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { decision: "send" } }));
    const alone = box.write(`${id}.mjs`, readFileSync(builtFile(id)), box.root);
    await client.connect(
      new StdioClientTransport({ command, args: [...flags, alone, "mcp"], env: box.env, cwd: box.workspace }),
    );
    onCleanup(() => client.close());
    assert.ok((await client.listTools()).tools.length > 0);
    return async (name, args) => {
      const { content: [{ text }], isError } = await client.callTool({ name, arguments: args });
      return isError ? { error: text } : JSON.parse(text);
    };
  };

  suite(`the lone files on ${name}`, (test) => {
    test("Jev answers over TLS, on one connection", async () => {
      const box = sandbox();
      const tls = certificate(box);
      const jev = await jevServer({ tls });
      Object.assign(box.env, jevEnv(jev), { NODE_EXTRA_CA_CERTS: tls.path });
      const call = await connect(box, "jev");
      assert.is((await call("jev_check_connection")).ok, true);
      assert.is((await call("jev_recommend", { task: "zebra", candidates: [{ name: "zebra" }] })).pick, "zebra");
      assert.match((await call("jev_evaluate", {})).error, /^Error \(invalid_arguments\)/);
      assert.is(jev.connections, 1);
    });

    test("Structured Output validates", async () => {
      const call = await connect(sandbox(), "structured-output");
      const schema = { type: "object", properties: { price: { multipleOf: 0.01 } } };
      assert.equal((await call("StructuredOutput", { output: { price: 19.99 }, schema })).output, { price: 19.99 });
      assert.match((await call("StructuredOutput", { output: { price: 0.001 }, schema })).error, "$.price");
    });

    test("Advisor asks, sends and records", async () => {
      const [box, model] = [sandbox(), await modelServer(["先加锁。"])];
      box.settings("advisor", { baseUrl: model.url, model: "big" });
      box.write("a.txt", "evidence");
      const call = await connect(box, "advisor");
      const { text, request_id } = await call("ask_advisor", {
        question: "Why?",
        evidence: [{ kind: "file", source: "a.txt" }],
      });
      assert.is(text, "先加锁。");
      assert.is(statSync(join(box.home, `.tripod/advisor/records/${request_id}.json`)).mode & 0o777, 0o600);
    });
  });
}

suite("the build", (test) => {
  test("Deno, in another folder, builds the same bytes as Node", async () => {
    const box = sandbox();
    for (const name of ["src", "build.ts", "package.json", "deno.json", "tsconfig.json", "LICENSE", "node_modules"]) {
      cpSync(join(ROOT, name), join(box.workspace, name), { recursive: true, verbatimSymlinks: true });
    }
    const { code, stderr } = await box.run(DENO, ["run", "-A", "build.ts"]);
    assert.is(code, 0, stderr);
    const files = readdirSync(join(box.workspace, "dist"), { recursive: true }).filter((path) =>
      /\.(m?js|json|yml|md)$/.test(path)
    );
    assert.ok(files.length > 15);
    const differs = (path) =>
      !readFileSync(join(box.workspace, "dist", path)).equals(readFileSync(join(ROOT, "dist", path)));
    assert.equal(files.filter(differs), []);
  });
});
