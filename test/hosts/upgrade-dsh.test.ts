// A home that DSH 0.1 and release 0.1.0 made, opened by DSH 0.2 and today's files, on each install route.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { serveRepository } from "../support/checkout.ts";
import { download } from "../support/downloads.ts";
import { addPackages } from "../support/dsh-packages.ts";
import { newMachine } from "../support/installing.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { HAS_RELEASE, released } from "../support/released.ts";
import { builtFile, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const ADVISOR = {
  provider: "deepseek-official",
  model: "big",
  approvalMode: "always",
  reviewFallback: "skip",
  maxCalls: 3,
};
const PROFILES = ["web", "headless"];

function dropIn({ box, dsh }, name) {
  for (const profile of PROFILES) {
    const rows = [{ insert: [{ id: "tripod-advisor", name, config: { maxCalls: 50, timeoutMs: 9000 } }] }];
    box.write(`profiles/${profile}/cordis.patch.yml`, rows, dsh.home);
  }
}

async function addToBoth({ succeed }, source, options) {
  for (const profile of PROFILES) await succeed("dsh", ["plugin", "--profile", profile, "add", source], options);
}

/** How each route installs Advisor, and the row whose card then shows its settings. */
const ROUTES = {
  "install": [({ lone }) => lone("advisor").succeed("install", "dsh"), "tripod-advisor"],
  "a tarball": [
    (machine) => addToBoth(machine, "./tripod-advisor.tgz", { cwd: download(machine.box) }),
    "tripod-advisor",
  ],
  "the git URL": [
    async (machine) => addToBoth(machine, `git+${await serveRepository(machine.box)}`),
    "dsh-tripod-advisor",
  ],
  "a drop-in by URL": [(machine) => dropIn(machine, pathToFileURL(builtFile("advisor")).href), "tripod-advisor"],
  "a drop-in by path": [(machine) => dropIn(machine, builtFile("advisor"))],
};

/** The advisor's result for one call in `run`. */
async function consult(model, run) {
  model.script.push(callTool("ask_advisor", { question: "Why?" }));
  await run();
  const { status, calls_left } = JSON.parse(toolResults(model.to().at(-1)).at(-1));
  return { status, calls_left };
}

const inWeb = (web) => async () => (await web.open()).say("Go");

suite("upgrading DSH", (test) => {
  for (const [index, [route, [install, rowId]]] of Object.entries(ROUTES).entries()) {
    const order = index % 2 ? PROFILES.toReversed() : PROFILES;
    test(`${route}, with ${order[0]} started first, keeps the settings in both profiles and approves nothing`, async () => {
      const machine = await newMachine("0.1");
      await install(machine);
      const old = await machine.dsh.web();
      await old.set("tripod-advisor", ADVISOR);
      await old.stop();

      const [dsh, moved] = [machine.useDsh("0.2"), await modelServer([], { big: "Elsewhere." })];
      const elsewhere = { DEEPSEEK_BASE_URL: moved.url };
      const refused = { status: "review_required", calls_left: 3 };
      for (const profile of order) {
        const web = profile === "web" && await dsh.web(elsewhere);
        assert.equal(await consult(moved, web ? inWeb(web) : () => dsh.headless("Go", elsewhere)), refused, profile);
        if (!web) continue;
        if (rowId) await until(async () => (await web.settings(rowId)).value.maxCalls === 3, "the card's values");
        assert.equal(await consult(moved, inWeb(web)), refused);
        await web.stop();
      }
      assert.equal(await consult(machine.model, () => dsh.headless("Go")), { status: "ok", calls_left: 2 });
      const doctor = await machine.lone("advisor").succeed("doctor");
      assert.is(/profile web: It takes .*file: URL/.test(doctor), !rowId, doctor);
    });
  }

  if (!HAS_RELEASE) return console.log(`Skipped "what release 0.1.0 stored": this clone lacks its commit.`);

  test("what release 0.1.0 saved on either version opens, and newer settings are not overwritten", async () => {
    const { box, model, lone, useDsh } = await newMachine("0.1");
    const from = released(box);
    addPackages(box, ["all"], { from });
    let web = await useDsh("0.1").web();
    await web.set("tripod-advisor", ADVISOR);
    await web.set("tripod-jev", { model: "from-0.1" });
    await web.stop();
    // That release loses both here, and the user sets one again.
    const dsh = useDsh("0.2");
    web = await dsh.web();
    await web.set("dsh-tripod-jev", { model: "from-0.2" });
    await web.stop();

    addPackages(box, ["all"]);
    web = await dsh.web();
    assert.equal(await consult(model, inWeb(web)), { status: "ok", calls_left: 2 });
    assert.is((await web.settings("dsh-tripod-jev")).value.model, "from-0.2");
    assert.match(
      await lone("jev").succeed("doctor"),
      /note .*left in the section tripod-jev of .*settings\.yaml\.imported/,
    );

    // A carried setting that the user then takes off stays off.
    await until(async () => (await web.settings("dsh-tripod-advisor")).value.maxCalls === 3);
    await web.api("mutate", "dsh-tripod-advisor", [{ op: "unset", path: ["maxCalls"] }]);
    await web.stop();
    assert.equal(await consult(model, inWeb(await dsh.web())), { status: "ok", calls_left: 7 });
  });

  test("a conversation with a reminder opens, and one that release 0.1.0 marked opens after repair", async () => {
    const { box, model, lone, useDsh } = await newMachine("0.1");
    const ids = [];
    for (const from of [released(box), undefined]) {
      addPackages(box, ["structured-output"], { from });
      const web = await useDsh("0.1").web();
      await web.set("tripod-structured-output", { presets: ["standard"] });
      const chat = await web.open();
      await chat.command('/json-schema {"type":"object","required":["n"]}');
      model.script.push("Prose, 中文.", callTool("StructuredOutput", { n: 1 }));
      await chat.say("Go");
      ids.push(chat.id);
      await web.stop();
    }
    const dsh = useDsh("0.2");
    const [marked, fresh] = ids;
    let web = await dsh.web();
    assert.equal(await web.conversation(fresh).endings(), [{ kind: "completed" }]);
    assert.match(
      (await web.conversation(marked).events().catch((error) => error)).message,
      "unclassified message source",
    );
    await web.stop();

    const file = lone("structured-output");
    assert.match((await file.run(["doctor"])).stdout, /FIX +DSH 0\.2 cannot open 1 of your conversations.* repair/);
    cpSync(join(dsh.home, "sessions"), join(box.root, "before/sessions"), { recursive: true });
    const [, copies] = /^Repaired 1 .* are in (.*)\.\n$/.exec(await file.succeed("repair"));
    const kept = readdirSync(copies, { recursive: true }).find((path) => path.endsWith(".zstd"));
    assert.ok(readFileSync(join(copies, kept)).equals(readFileSync(join(box.root, "before", kept))));
    assert.match(await file.succeed("repair"), "No conversation");
    await file.succeed("doctor");

    // The wheel cannot resume an old conversation, but can fork one.
    web = await dsh.web();
    assert.match(JSON.stringify(await web.conversation(marked).events()), /Prose, 中文\..*Call StructuredOutput now/);
    assert.match((await (await web.conversation(marked).fork()).command("/json-schema show")).text, '"n"');
    await web.stop();
  });
});
