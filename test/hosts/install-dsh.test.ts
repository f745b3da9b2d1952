// Every route into real DSH, through to a tool call.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { serveRepository } from "../support/checkout.ts";
import { IS_OLD } from "../support/dsh.ts";
import { download, filesIn } from "../support/downloads.ts";
import { documented, newMachine } from "../support/installing.ts";
import { callTool, toolResults, toolsOffered } from "../support/model-server.ts";
import { builtFile, IDS } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const HEADLESS = ["dsh", "--profile", "headless"];
const CONNECTED = /^\{"ok":true/;

/** The script that DSH's page loads for a package's cards. */
async function servedCards(web, name) {
  const page = await web.get("/");
  const [, url] = new RegExp(`"id":"${name}","url":"([^"]+)"`).exec(page) ?? assert.unreachable(`No cards for ${name}`);
  return await web.get(JSON.parse(`"${url}"`));
}

suite("installing into DSH", (test) => {
  test("install writes the build's folder into both profiles, and needs the download no longer", async () => {
    const { dsh, model, lone, callInDsh } = await newMachine();
    const jev = lone("jev");
    const said = await jev.succeed("install", "dsh");
    assert.match(said, /profile web[^]*profile headless[^]*Restart DSH/);
    assert.match(said, IS_OLD ? "in Settings → Plugins → Jev" : "in the sidebar's Plugins → Jev");
    assert.match(await jev.succeed("doctor"), /ok +Installed in DSH profile web[^]*It has TYPESAFE_API_KEY/);
    const built = filesIn(dirname(builtFile("jev")));
    assert.equal(filesIn(join(dsh.home, "profiles/web/tripod/jev")), built);
    rmSync(jev.path);
    assert.match(await callInDsh("jev_check_connection"), CONNECTED);

    const web = await dsh.web();
    model.script.push(callTool("jev_check_connection"));
    await (await web.open()).say("Go");
    assert.match(toolResults(model.requests.at(-1))[0], CONNECTED);
    assert.ok((await servedCards(web, "tripod-jev")).includes(built["client.js"].trim()));
    assert.match(await lone("jev").succeed("uninstall", "dsh"), "from DSH profile web and DSH profile headless");
  });

  test("install and doctor say that a copy is switched off, and install adds no second one", async () => {
    const { box, dsh, lone } = await newMachine();
    const jev = lone("jev");
    box.write("profiles/web/cordis.patch.yml", [{ insert: [{ id: "tripod-jev", name: jev.path }] }], dsh.home);
    box.write("profiles/headless/cordis.patch.yml", "- id: tripod-jev\n  disabled: true\n", dsh.home);
    const [installed, doctor] = [await jev.run(["install", "dsh"]), await jev.run(["doctor"])];
    assert.match(installed.stdout, /web has it already, from a row in[^]*headless[^]*switched off there/);
    assert.match(doctor.stdout, /FIX +DSH profile headless has tripod-jev switched off.*take `disabled` off/);
    assert.equal([installed.code, doctor.code], [1, 1]);
  });

  test("an upgrade and an uninstall keep the settings and the records", async () => {
    const { box, dsh, model, lone, callInDsh } = await newMachine();
    await lone("advisor").succeed("install", ...HEADLESS);
    const config = { baseUrl: model.url, model: "big", approvalMode: "always" };
    const patch = box.write("profiles/headless/cordis.patch.yml", [{ id: "tripod-advisor", config }], dsh.home);
    const { request_id } = JSON.parse(await callInDsh("ask_advisor", { question: "Why?" }));

    const newer = lone("advisor", "99.0.0");
    assert.match(
      await newer.succeed("doctor"),
      /To use this file's 99\.0\.0 instead, run: .* install dsh --profile headless/,
    );
    assert.match(await newer.succeed("install", ...HEADLESS), "replaces the earlier copy");
    assert.match(await newer.succeed("doctor"), /ok +Installed in DSH profile headless: tripod-advisor 99\.0\.0/);
    assert.is(JSON.parse(await callInDsh("ask_advisor", { question: "And now?" })).text, "Lock it first.");

    assert.match(await newer.succeed("uninstall", ...HEADLESS), "Removed Advisor");
    assert.match(await newer.succeed("uninstall", ...HEADLESS), "no copy");
    assert.is((await dsh.headless("Go")).code, 0);
    assert.not(toolsOffered(model.to().at(-1)).some(({ name }) => name === "ask_advisor"));
    assert.equal(readdirSync(join(dirname(patch), "tripod")), []);
    assert.not(readdirSync(join(dirname(patch), "node_modules")).includes("tripod-advisor"));
    assert.match(readFileSync(patch, "utf8"), "approvalMode");
    assert.match(await newer.succeed("log"), request_id);
  });

  test("without pnpm nothing is written, and the manual steps work", async () => {
    const { box, dsh, lone, callInDsh } = await newMachine();
    const PATH = join(box.root, "bin");
    const { code, stderr } = await lone("jev").run(["install", ...HEADLESS], { PATH });
    assert.equal([code, existsSync(join(dsh.home, "profiles"))], [1, false]);
    const [, path, rows] = /Install pnpm[^]*add these lines to (.*), in place of.*\n\n([^]*)/.exec(stderr);
    box.write(path, rows, "/");
    assert.match(await callInDsh("jev_check_connection"), CONNECTED);
  });

  test("a refusal by DSH is passed on, and leaves no copy", async () => {
    const { box, dsh, lone } = await newMachine();
    box.write("profiles/web/package.json", "{ broken", dsh.home);
    const { code, stderr } = await lone("jev").run(["install", "dsh"]);
    assert.equal([code, existsSync(join(dsh.home, "profiles/web/tripod/jev"))], [1, false]);
    assert.match(stderr, /install_failed.*dsh plugin --profile web add[^]*JSON[^]*Nothing was installed/);
  });

  test("the documented drop-in row", async () => {
    const { box, dsh, lone, callInDsh } = await newMachine();
    const jev = lone("jev");
    box.write(
      "profiles/headless/cordis.patch.yml",
      documented("DSH drop-in")[0].replace("file:///path/to/jev.mjs", pathToFileURL(jev.path)),
      dsh.home,
    );
    assert.match(await callInDsh("jev_check_connection"), CONNECTED);
    assert.match(await jev.succeed("doctor"), /Installed in DSH profile headless: a row in/);
  });

  test("the release's tarball, which install then takes over", async () => {
    const { box, lone, succeed, callInDsh } = await newMachine();
    await succeed("dsh", ["plugin", "--profile", "headless", "add", "./tripod-jev.tgz"], { cwd: download(box) });
    assert.match(await callInDsh("jev_check_connection"), CONNECTED);
    const newer = lone("jev", "99.0.0");
    await newer.succeed("install", ...HEADLESS);
    assert.match(await newer.succeed("doctor"), "tripod-jev 99.0.0.");
    assert.match(await callInDsh("jev_check_connection"), CONNECTED);
  });

  test("the git URL gives all three plugins and their cards, with no build to approve", async () => {
    const { box, dsh, model, lone, succeed } = await newMachine();
    const output = await succeed("dsh", ["plugin", "--profile", "web", "add", `git+${await serveRepository(box)}`]);
    assert.not.match(output, /build scripts|approve-builds/i);
    const schema = box.write("schema.json", { type: "object" });
    const web = await dsh.web({ TRIPOD_SCHEMA: schema });
    model.script.push(callTool("jev_check_connection"), callTool("StructuredOutput", { n: 1 }));
    await (await web.open()).say("Go");
    const offered = toolsOffered(model.requests[0]).map(({ name }) => name);
    assert.equal(["ask_advisor", "jev_evaluate", "StructuredOutput"].filter((name) => !offered.includes(name)), []);
    assert.match(toolResults(model.requests[1])[0], CONNECTED);
    const cards = await servedCards(web, "dsh-tripod");
    assert.equal(IDS.filter((id) => !cards.includes(`dsh-tripod-${id}`)), []);
    assert.match(await lone("advisor").succeed("doctor"), "Installed in DSH profile web: dsh-tripod");
  });
});
