// Getting into real Claude Code, by `install` and from the repository as a marketplace.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { serveRepository } from "../support/checkout.ts";
import { claude, toolName } from "../support/claude.ts";
import { codex } from "../support/codex.ts";
import { modelServer, toolsOffered } from "../support/model-server.ts";
import { builtFile, IDS, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const ID = "tripod-structured-output@tripod-structured-output";

suite("installing into Claude Code", (test) => {
  test("install, upgrade, doctor and uninstall leave the user's other configuration as it was", async () => {
    const [box, model] = [sandbox(), await modelServer()];
    const host = claude(box, model);
    const home = box.env.CLAUDE_CONFIG_DIR = join(box.home, "用户 o'claude");
    const theirs = { model: "theirs", permissions: { deny: ["WebFetch"] }, enabledPlugins: { "other@market": false } };
    const settings = box.write("settings.json", theirs, home);
    const code = readFileSync(builtFile("structured-output"), "utf8");
    const later = box.write("later.mjs", code.replace(/version:"[^"]+",schemas:/, 'version:"9.0.0",schemas:'));
    const run = (...args) => box.run(process.execPath, [later, ...args]);
    const doctor = async () => (await run("doctor")).stdout;

    assert.not.match(await doctor(), "Claude Code");
    await host.install(builtFile("structured-output"));
    assert.match(await doctor(), `Installed in Claude Code: ${ID}`);
    assert.match((await host.print("/json-schema show")).stdout, "No schema is set");

    await host.run(["plugin", "disable", ID]);
    assert.match((await run("install", "claude")).stdout, /replaces the earlier copy[^]*stays off/);
    assert.match(await doctor(), new RegExp(`ok .*${ID} 9.0.0.\nFIX .*claude plugin enable ${ID}`));
    await host.run(["plugin", "enable", ID]);
    assert.is((await run("doctor")).code, 0);

    rmSync(join(home, "tripod"), { recursive: true });
    assert.match(await doctor(), "whose files are gone");
    await host.install(later);
    assert.is((await run("doctor")).code, 0);

    assert.match((await run("uninstall", "claude")).stdout, "Removed");
    const { extraKnownMarketplaces = {}, ...left } = JSON.parse(readFileSync(settings, "utf8"));
    assert.equal({ extraKnownMarketplaces, left }, { extraKnownMarketplaces: {}, left: theirs });
    assert.not(existsSync(join(home, "tripod/structured-output")));
    assert.not.match(await doctor(), "Claude Code");

    await host.run(["mcp", "add", "--scope=user", "plain", "--", "node", builtFile("structured-output"), "mcp"]);
    assert.match(await doctor(), /the MCP server plain.\nFIX .*does not tell it of turns/);
  });

  test("the repository is a marketplace of both Claude Code and Codex, and each takes only its own part", async () => {
    const [box, model] = [sandbox(), await modelServer()];
    const [other, host, url] = [codex(box, model), claude(box, model), await serveRepository(box)];
    const root = join(box.root, "checkout");
    // Claude Code makes a shallow clone, which plain HTTP cannot serve.
    box.write(".gitconfig", `[url "${pathToFileURL(root)}"]\ninsteadOf = ${url}\n`, box.home);
    await host.run(["plugin", "validate", root]);
    await host.run(["plugin", "marketplace", "add", url]);
    for (const id of IDS) await host.run(["plugin", "install", `tripod-${id}@tripod`]);
    const events = await host.session([]).say("Hello");
    const { mcp_servers: servers, plugin_errors: errors } = events.find(({ subtype }) => subtype === "init");
    assert.equal({ statuses: servers.map(({ status }) => status), errors }, {
      statuses: IDS.map(() => "connected"),
      errors: undefined,
    });
    assert.equal(events.filter(({ subtype, outcome }) => subtype === "hook_response" && outcome !== "success"), []);
    assert.ok(toolsOffered(model.to()[0]).some(({ name }) => name === toolName("advisor", "ask_advisor")));
    assert.match((await box.cli("jev", ["install", "claude"])).stdout, "has it already, from tripod-jev@tripod");
    assert.match((await box.cli("jev", ["doctor"])).stdout, /ok +Installed in Claude Code: tripod-jev@tripod \d/);

    await other.run(["plugin", "marketplace", "add", root]);
    await other.run(["plugin", "add", "tripod-structured-output@tripod"]);
    const { data: [{ hooks }] } = await (await other.appServer()).request("hooks/list", { cwds: [box.workspace] });
    assert.equal(hooks.map(({ server }) => server), ["tripod-structured-output", "tripod-structured-output"]);
    const listed = (await other.run(["mcp", "list", "--json"])).stdout;
    assert.equal(JSON.parse(listed).map(({ transport }) => transport.args[0]), ["./structured-output.mjs"]);
  });
});
