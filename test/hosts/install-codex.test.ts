// Every route into real Codex, through to a tool call.
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { serveRepository } from "../support/checkout.ts";
import { filesIn } from "../support/downloads.ts";
import { documented, newMachine } from "../support/installing.ts";
import { builtFile, IDS, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const CONNECTED = /\{"ok":true/;
const SCHEMA = { type: "object", required: ["n"] };
const configOf = (codex) => readFileSync(join(codex.home, "config.toml"), "utf8");

/** Prose is sent back only if the hooks run. */
async function assertEnforced({ box, codex, model }) {
  const from = model.requests.length;
  model.script.push("Prose.", '{"n":1}');
  await codex.exec("Go", { TRIPOD_SCHEMA: box.write("schema.json", SCHEMA) });
  assert.is(model.requests.length - from, 2);
}

suite("installing into Codex", (test) => {
  test("install, repeat, upgrade and uninstall keep the settings and the records", async () => {
    const { box, codex, model, lone, callInCodex } = await newMachine();
    const before = configOf(codex);
    const advisor = lone("advisor");
    box.settings("advisor", { baseUrl: model.url, model: "big", approvalMode: "always" });
    assert.match(await advisor.succeed("install", "codex"), /Installed Advisor[^]*Restart Codex[^]*doctor/);
    await advisor.succeed("install", "codex");
    assert.equal(filesIn(join(codex.home, "tripod/advisor/dist/advisor")), filesIn(dirname(builtFile("advisor"))));
    rmSync(advisor.path);
    const [, id] = /"request_id":"(\w+)"/.exec(await callInCodex("advisor", "ask_advisor", { question: "Why?" }));

    const newer = lone("advisor", "99.0.0");
    await newer.succeed("install", "codex");
    assert.match(await newer.succeed("doctor"), /ok +Installed in Codex: \S+ 99\.0\.0[^]*ok +In Codex: Asks big/);
    assert.match(await callInCodex("advisor", "ask_advisor", { question: "And now?" }), "Lock it first.");

    await newer.succeed("uninstall", "codex");
    assert.equal([configOf(codex).trim(), existsSync(join(codex.home, "tripod/advisor"))], [before.trim(), false]);
    assert.match(await newer.succeed("doctor"), /in no harness[^]*ok +Asks big/);
    assert.match(await newer.succeed("log"), id);
  });

  test("doctor follows the hooks' trust, which an upgrade voids", async () => {
    const machine = await newMachine();
    const plugin = machine.lone("structured-output");
    assert.match(await plugin.succeed("install", "codex"), /trust the plugin's hooks.*Each upgrade voids/);
    const untrusted = async () => {
      const { code, stdout } = await plugin.run(["doctor"]);
      assert.is(code, 1);
      assert.match(stdout, /FIX +Codex does not run its hooks.*\/hooks/);
    };
    await untrusted();
    const stale = machine.box.write("part/out.json", { n: 0 });
    machine.box.write("part/schema.json", SCHEMA);
    machine.model.script.push(() => until(() => !existsSync(stale), "the old answer to go").then(() => "Prose."));
    const relative = { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT: "out.json" };
    assert.not.match((await machine.codex.exec("Go", relative, ["-C", "part"])).stderr, "an earlier run's");
    assert.not(existsSync(stale));
    await machine.codex.trustHooks();
    await plugin.succeed("install", "codex");
    assert.match(await plugin.succeed("doctor"), "Codex trusts its hooks");
    await assertEnforced(machine);
    await machine.lone("structured-output", "99.0.0").succeed("install", "codex");
    await untrusted();
  });

  test("a step that fails undoes those before it", async () => {
    const { box, codex, lone } = await newMachine();
    box.write("plugins", "in the way", codex.home);
    const { code, stderr } = await lone("jev").run(["install", "codex"]);
    assert.equal([code, existsSync(join(codex.home, "tripod/jev"))], [1, false]);
    assert.match(stderr, /`codex plugin add tripod-jev@tripod-jev` failed[^]*Nothing was installed/);
    assert.not.match(configOf(codex), "tripod-jev");
  });

  test("the documented drop-in, and doctor on a second copy that is off", async () => {
    const { box, codex, lone, succeed, callInCodex } = await newMachine();
    const jev = lone("jev");
    await jev.succeed("config", "set", "baseUrl", box.env.TYPESAFE_BASE_URL);
    await succeed("node", [jev.path, "config", "set", "apiKey"], { input: box.env.TYPESAFE_API_KEY });
    await succeed("sh", ["-ec", documented("Codex drop-in")[0]], { cwd: dirname(jev.path) });
    assert.match(await callInCodex("jev", "jev_check_connection"), CONNECTED);
    assert.match(await jev.succeed("doctor"), "Installed in Codex: the MCP server tripod-jev");
    await jev.succeed("install", "codex");
    box.write("config.toml", configOf(codex).replace("enabled = true", "enabled = false"), codex.home);
    assert.match((await jev.run(["doctor"])).stdout, /FIX +Codex has 2 copies[^]*FIX +tripod-jev@tripod-jev is off/);
  });

  test("the documented drop-in with hooks", async () => {
    const machine = await newMachine();
    const { box, codex, model } = machine;
    const plugin = machine.lone("structured-output");
    await machine.succeed("sh", ["-ec", documented("Codex drop-in")[1]], { cwd: dirname(plugin.path) });
    assert.match((await plugin.run(["doctor"])).stdout, /FIX +Codex has no hooks/);
    box.write(
      "hooks.json",
      readFileSync(join(dirname(builtFile("structured-output")), "hooks/hooks.json")),
      codex.home,
    );
    await codex.trustHooks();
    assert.match(await plugin.succeed("doctor"), "Codex trusts its hooks");
    const chat = await (await codex.appServer()).open();
    await chat.say(`$json-schema ${JSON.stringify(SCHEMA)}`);
    model.script.push("Prose.", '{"n":1}');
    await chat.say("Go");
    assert.is(model.requests.length, 2);
  });

  test("without codex on the PATH nothing is written, and the manual steps work", async () => {
    const machine = await newMachine();
    const { box, codex } = machine;
    const { code, stderr } = await machine.lone("structured-output").run(["install", "codex"], { PATH: box.workspace });
    assert.equal([code, existsSync(join(codex.home, "tripod"))], [1, false]);
    const [, config, table, hooksPath, hooks] = /lines to (.*):\n\n([^]*)\n\nand these hooks to (.*):\n\n([^]*)/.exec(
      stderr,
    );
    appendFileSync(config, `\n${table}\n`);
    box.write(hooksPath, hooks, "/");
    await codex.trustHooks();
    await assertEnforced(machine);
  });

  test("the repository is a marketplace, whose plugins get their variables", async () => {
    const machine = await newMachine();
    const { box, codex, model, succeed, callInCodex } = machine;
    await codex.run(["plugin", "marketplace", "add", await serveRepository(box)]);
    for (const id of IDS) await codex.run(["plugin", "add", `tripod-${id}@tripod`]);
    assert.match(await callInCodex("jev", "jev_check_connection"), CONNECTED);

    const env = { TRIPOD_HOME: join(box.root, "elsewhere"), ADVISOR_API_KEY: "stand-in-key" };
    box.write("advisor.json", { baseUrl: model.url, model: "big", approvalMode: "always" }, env.TRIPOD_HOME);
    assert.match(await callInCodex("advisor", "ask_advisor", { question: "Why?" }, env), "Lock it first.");
    assert.is(model.to("big")[0].headers.authorization, "Bearer stand-in-key");

    const servers = JSON.parse(await succeed("codex", ["mcp", "list", "--json"]));
    const proxied = servers.filter(({ transport }) => transport.env_vars.includes("HTTPS_PROXY")).map(({ name }) =>
      name
    );
    assert.equal(proxied.sort(), ["tripod-advisor", "tripod-jev"]);
    await codex.trustHooks();
    await assertEnforced(machine);
  });
});
