// Scripted runs of real OpenCode.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { callTool, lastMessage, modelServer, toolResults } from "../support/model-server.ts";
import { opencode } from "../support/opencode.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const SCHEMA = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };

async function machine(script) {
  const [box, model] = [sandbox(), await modelServer(script, { small: "A title", big: "Advice." })];
  box.write("schema.json", SCHEMA);
  return { box, model, host: opencode(box, model), answerFile: join(box.workspace, "out.json") };
}

suite("opencode run", (test) => {
  test("a command's schema holds after a restart, and --auto approves no advice", async () => {
    const script = ["OK", callTool("ask_advisor", { question: "Why?" }), "Prose.", '{"n": 12345678901234567890}'];
    const { box, model, host, answerFile } = await machine(script);
    host.dropIn("structured-output");
    host.dropIn("advisor");
    box.settings("advisor", { model: "mock/big" });
    assert.is((await host.run(["--command", "json-schema", JSON.stringify(SCHEMA, null, 1)])).code, 0);
    const { code, stdout, stderr } = await host.run(["--continue", "--auto", "Count"], { TRIPOD_OUTPUT: "out.json" });
    assert.equal({ code, stdout }, { code: 0, stdout: 'Prose.\n{"n": 12345678901234567890}\n' }, stderr);
    assert.match(readFileSync(answerFile, "utf8"), /"n": ?12345678901234567890/);
    assert.match(toolResults(model.to().at(-1))[0], /review_required.*no person answered/);
    assert.equal(model.to("big"), []);
  });

  test("with no fitting answer it fails, says why and leaves no file", async () => {
    const { box, model, host, answerFile } = await machine(['{"n": "x"}', "Error 500."]);
    host.dropIn("structured-output");
    box.settings("structured-output", { maxAttempts: 2 });
    box.write("out.json", "stale");
    const { code, stderr } = await host.run(["Count"], { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" });
    assert.match(stderr, "no answer fitted the schema in 2 attempts");
    assert.equal({ code, asked: model.to().length, file: existsSync(answerFile) }, { code: 1, asked: 2, file: false });

    const env = {
      TRIPOD_SCHEMA: box.write("loose.json", { ...SCHEMA, format: "datetime" }),
      TRIPOD_OUTPUT: "out.json",
    };
    model.script.push("");
    const silent = await host.run(["Count"], env);
    assert.match(silent.stderr, /not enforced: format[^]*ended without the required answer/);
    assert.equal({ code: silent.code, file: existsSync(answerFile) }, { code: 1, file: false });
    const submit = (json) => callTool("StructuredOutput", `{"output":${json}}`);
    box.settings("structured-output", {});
    model.script.push(submit('{"n":2,"x":0.12345678901234567891}'), submit('{"n":1}'), "");
    assert.is((await host.run(["Count"], env)).code, 0);
    assert.is(readFileSync(answerFile, "utf8"), '{"n":1}\n');
    assert.match(toolResults(model.to().at(-1))[0], /\$\.x: .*in quotes/);
  });

  test("run drives it with nothing installed, and a correction keeps the session and the model", async () => {
    const { box, model } = await machine(["Prose.", '{"n": 3}']);
    const command = ["opencode", "run", "-m", "mock/other", "--format", "default", "Count the sheep"];
    const { code, stdout, stderr } = await box.cli("structured-output", ["run", "schema.json", "--", ...command], {
      input: "Three of them",
    });
    assert.equal({ code, stdout }, { code: 0, stdout: '{"n":3}\n' }, stderr);
    assert.match(lastMessage(model.to()[0]), /Count the sheep[^]*Three of them[^]*JSON Schema/);
    assert.match(model.to()[1].text, /Count the sheep[^]*Prose\.[^]*requires a structured answer/);
    assert.equal(model.to().map(({ body }) => body.model), ["other", "other"]);
  });
});
