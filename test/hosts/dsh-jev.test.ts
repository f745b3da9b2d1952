import { Buffer } from "node:buffer";
import { appendFileSync } from "node:fs";
import * as assert from "uvu/assert";
import { CODE_PRESET, dsh, IS_OLD, row, withPrograms } from "../support/dsh.ts";
import { JEV_KEY, jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const skillFile = (name, description, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nBody of ${name}.`;

suite("Jev in DSH", (test) => {
  test("takes its key from the credentials, and no endpoint from the workspace's .env", async () => {
    const [jev, decoy, box] = [await jevServer(), await jevServer(), sandbox()];
    const questions = { level: { type: "score", criteria: ["calm", "payment", "double payment"] } };
    const model = await modelServer([
      callTool("jev_status"),
      callTool("jev_evaluate", { state: "double payment", questions }),
      // DSH 0.2 fails the turn on broken JSON, before any tool sees it.
      callTool("jev_evaluate", IS_OLD ? '{"state": ' : {}),
      callTool("skill", { name: "jev-decision" }),
    ]);
    const host = dsh(box, model, [row("jev")]);
    box.write(".env", `TYPESAFE_BASE_URL=${decoy.url}\nTYPESAFE_DEFAULT_MODEL=other\n`);
    box.write(".env", `TYPESAFE_BASE_URL=${jev.url}\nTYPESAFE_API_KEY=${JEV_KEY}\n`, host.home);
    assert.is((await host.headless("Go")).code, 0);

    const [status, evaluation, broken, skill] = toolResults(model.requests.at(-1));
    assert.match(JSON.parse(status).key.source, "DSH's credential TYPESAFE_API_KEY");
    assert.match(evaluation, '"probabilities":{"2":0.89,"1":0.11}');
    assert.match(
      broken,
      IS_OLD ? /^Error \(invalid_arguments\): .* one valid JSON object/ : /^Error \(invalid_arguments/,
    );
    assert.match(skill, "A recommendation is no permission");
    assert.equal([jev.requests[0].body.model, decoy.requests, model.requests.at(-1).text.includes(JEV_KEY)], [
      "jev-latest",
      [],
      false,
    ]);
  });

  test("picks among 100 installed skills in two requests and under 1,000 bytes, leaving out what is hidden", async () => {
    const jev = await jevServer();
    const box = sandbox(jevEnv(jev));
    for (let n = 0; n < 100; n++) {
      box.write(`.dsh/skills/skill-${n}/SKILL.md`, skillFile(`skill-${n}`, `Handles topic${n}`));
    }
    box.write(
      ".dsh/skills/hidden/SKILL.md",
      skillFile("hidden", "Handles topic42", "disable-model-invocation: true\n"),
    );
    const restrict = "export const inject = ['tools']; export const apply = (ctx) => " +
      "void ctx.on('agent/created', ({ agent }) => void agent.ctx.tools.restrict({ deny: ['bash'] }));";
    const args = { task: "Sort out topic42" };
    const model = await modelServer([callTool("jev_recommend", args)]);
    await dsh(box, model, [row("jev"), { id: "restrict", name: box.write("restrict.mjs", restrict, box.root) }])
      .headless("Go");

    const [result] = toolResults(model.requests.at(-1));
    assert.equal([JSON.parse(result).pick, jev.requests.length], ["skill-42", 2]);
    assert.ok(Buffer.byteLength(JSON.stringify(args) + result) < 1000);
    const offered = Object.keys(jev.requests[0].body.questions.pick.criteria);
    for (const label of ["tool:read", "agent:subagent", "agent:workflow", "skill:skill-99", "none"]) {
      assert.ok(offered.includes(label), label);
    }
    assert.equal(offered.filter((label) => /hidden|jev|:bash$/.test(label)), []);
    assert.match(jev.requests[1].text, "Body of skill-42");
  });

  test("suggests a skill, and judges files without their being retyped", async () => {
    const jev = await jevServer();
    const box = sandbox(jevEnv(jev));
    box.write(".dsh/skills/pdf/SKILL.md", skillFile("pdf", "Fills zebra forms"));
    box.write("notes.txt", "A giraffe\n");
    box.write("other.txt", "An okapi\n");
    const questions = { seen: { type: "noul", instructions: "giraffe" } };
    const model = await modelServer([
      callTool("jev_evaluate", { evidence: [{ kind: "file", source: "notes.txt" }], questions }),
      callTool("jev_rank", { question: "okapi?", items: [{ file: "*.txt" }, "A horse"] }),
    ]);
    await dsh(box, model, [row("jev", { suggest: true, sendFiles: true })]).headless("Fill in the zebra forms");
    assert.match(model.requests[0].text, /relevant to this request: \\"pdf\\"/);
    assert.match(model.requests[0].text, "ask jev_recommend which");
    const [evaluation, ranked] = toolResults(model.requests.at(-1)).map((text) => JSON.parse(text));
    assert.equal({ noul: evaluation.answers.seen.noul, first: ranked.ranking[0].name, requests: jev.requests.length }, {
      noul: 0.92,
      first: "other.txt",
      requests: 3,
    });
  });

  test("headless, a missing key is asked for where it can be given", async () => {
    const model = await modelServer([callTool("jev_check_connection")]);
    await dsh(sandbox(), model, [row("jev")]).headless("Go");
    assert.match(toolResults(model.requests.at(-1))[0], /no_key.*put TYPESAFE_API_KEY=<key> in .*\.dsh.\.env/);
    assert.not.match(model.requests[0].text, "ask jev_recommend which");
  });

  test("headless, a key does not follow an edited row until the named step is taken", async () => {
    const [first, second, box] = [await jevServer(), await jevServer(), sandbox({ TYPESAFE_API_KEY: JEV_KEY })];
    async function check({ url }) {
      const model = await modelServer([callTool("jev_check_connection")]);
      await dsh(box, model, [row("jev", { baseUrl: url })]).headless("Go");
      return toolResults(model.requests.at(-1))[0];
    }
    assert.match(await check(first), '"ok":true');
    const [, line, path] = (await check(second)).match(/key_not_confirmed.*put (\S+) in (.+\.env)/);
    assert.is(second.requests.length, 0);
    appendFileSync(path, `${line}\n`);
    assert.match(await check(second), '"ok":true');
  });

  if (!IS_OLD) {
    test("reads the skills of the folder that the model has moved to", async () => {
      const box = sandbox(jevEnv(await jevServer()));
      box.write(".dsh/skills/here/SKILL.md", skillFile("here", "Fills zebra forms"));
      box.write("other/.dsh/skills/there/SKILL.md", skillFile("there", "Fills zebra forms"), box.root);
      const pick = callTool("jev_recommend", { task: "zebra forms" });
      const model = await modelServer([pick, callTool("working_directory", { cd: "../other" }), pick]);
      await dsh(box, model, [row("jev")]).headless("Go");
      const [before, , after] = toolResults(model.requests.at(-1));
      assert.equal([JSON.parse(before).pick, JSON.parse(after).pick], ["here", "there"]);
    });
  }

  withPrograms(test, "reads each agent's own catalog, in Code Mode and in the minimal preset", async () => {
    const jev = await jevServer();
    const box = sandbox(jevEnv(jev));
    box.write(".dsh/skills/pdf/SKILL.md", skillFile("pdf", "Fills zebra forms"));
    const code = "return (await tools.jev_recommend({ task: 'zebra forms' })).pick";
    const model = await modelServer([
      callTool("run_code", { code, description: "Pick" }),
      "Done.",
      callTool("jev_recommend", { task: "zebra" }),
    ]);
    const web = await dsh(box, model, [row("jev")]).web();
    await (await web.open(CODE_PRESET)).say("Go");
    assert.match(toolResults(model.requests.at(-1))[0], "pdf");
    assert.match(model.requests[0].text, /jev_recommend: \{[^}]*task: string/);
    assert.ok("tool:read" in jev.requests[0].body.questions.pick.criteria);
    await (await web.open("minimal")).say("Go");
    assert.is(JSON.parse(toolResults(model.requests.at(-1))[0]).pick, null);
  });
});
