// `doctor`, and what `install` does before it reaches a harness. The real harnesses are in test/hosts.
import { readdirSync } from "node:fs";
import * as assert from "uvu/assert";
import { VERSION } from "../../src/release/project.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

/** A home with no program on the PATH. */
function bareMachine() {
  const box = sandbox();
  box.env.PATH = box.workspace;
  return box;
}

function addToProfile(box, name) {
  box.write(".dsh/profiles/web/package.json", { dependencies: { [name]: "*" } }, box.home);
  box.write(`.dsh/profiles/web/node_modules/${name}/package.json`, { version: VERSION }, box.home);
}

async function assertDoctor(box, id, expectedCode, pattern) {
  const { code, stdout } = await box.cli(id, ["doctor"]);
  assert.match(stdout, pattern);
  assert.is(code, expectedCode, stdout);
  return stdout;
}

suite("doctor", (test) => {
  test("names the next step on a new machine, and writes nothing", async () => {
    const box = bareMachine();
    await assertDoctor(box, "jev", 1, /ok +Node \d[^]*note .* install <dsh\|codex[|\w]*>[^]*FIX .*config set apiKey/);
    await assertDoctor(box, "advisor", 1, /FIX .*You can .*config set baseUrl/);
    await assertDoctor(box, "structured-output", 0, "defaults apply");
    assert.equal(readdirSync(box.home), []);
  });

  test("says where the key is without showing it, and reports bad settings", async () => {
    const box = bareMachine();
    box.settings("jev", { apiKey: "secret-stand-in" });
    assert.not.match(await assertDoctor(box, "jev", 0, "the key from the settings file"), "secret-stand-in");
    box.settings("jev", { provider: "nobody" });
    await assertDoctor(box, "jev", 1, /FIX +provider must be one of/);
    box.settings("structured-output", "{ broken");
    await assertDoctor(box, "structured-output", 1, /FIX .*cannot be read.*Correct or delete it/);
  });

  test("finds no fault with someone who uses only DSH", async () => {
    const box = bareMachine();
    addToProfile(box, "dsh-tripod");
    await assertDoctor(box, "advisor", 0, /ok +Installed in DSH profile web[^]*note +Only outside DSH/);
    await assertDoctor(box, "jev", 0, "It has no key yet");
    box.write(".dsh/settings.yaml", "tripod-jev:\n  provider: openrouter\n", box.home);
    box.write(".dsh/.credentials.yaml", "OPENROUTER_API_KEY: secret-stand-in\n# TYPESAFE_API_KEY: old\n", box.home);
    assert.not.match(await assertDoctor(box, "jev", 0, "It has OPENROUTER_API_KEY,"), "secret-stand-in");
  });

  test("validates DSH's settings wherever they are kept, and quotes none", async () => {
    const box = bareMachine();
    addToProfile(box, "dsh-tripod");
    const patch = (text) => box.write(".dsh/profiles/web/cordis.patch.yml", text, box.home);
    patch("- id: dsh-tripod-advisor\n  config: { maxCalls: 0, model: !!js process.env.MODEL }\n");
    await assertDoctor(box, "advisor", 1, /FIX +DSH profile web: maxCalls must be.*row dsh-tripod-advisor/);
    box.write(".dsh/settings.yaml", "tripod-advisor: { maxCalls: 2 }\n", box.home);
    await assertDoctor(box, "advisor", 0, /ok +DSH profile web: Its settings are valid/);
    patch("- id: dsh-tripod-jev\n  config: { apiKey: secret-stand-in }\n");
    assert.not.match(await assertDoctor(box, "jev", 1, "apiKey may not be there"), "secret-stand-in");
    patch("- id: x\n  config: { apiKey: secret-stand-in ]\n");
    assert.not.match(await assertDoctor(box, "jev", 1, "not valid YAML at line 2"), "secret-stand-in");
  });

  test("reports a second copy, lost files and a Codex that cannot be asked", async () => {
    const box = bareMachine();
    addToProfile(box, "tripod-jev");
    box.write(".dsh/cordis.patch.yml", "# name: /old/jev.mjs\n[]\n", box.home);
    await assertDoctor(box, "jev", 0, "tripod-jev");
    box.write(".dsh/cordis.patch.yml", [{ insert: [{ id: "mine", name: "/opt/jev.mjs" }] }], box.home);
    await assertDoctor(box, "jev", 1, /a row in[^]*FIX +DSH profile web has 2 copies/);
    box.write(".dsh/profiles/other/package.json", { dependencies: { "tripod-advisor": "*" } }, box.home);
    await assertDoctor(box, "advisor", 1, /FIX .*files are gone.*install dsh --profile other/);
    box.write(".codex/config.toml", '[plugins."tripod-structured-output@tripod"]\n', box.home);
    await assertDoctor(box, "structured-output", 1, /FIX +Codex could not be asked/);
  });
});

suite("install and uninstall", (test) => {
  test("print the manual steps and write nothing when the harness is missing", async () => {
    const box = bareMachine();
    for (
      const [harness, steps] of [["dsh", /cordis\.patch\.yml[^]*- insert:/], ["codex", /\[mcp_servers\.tripod-jev\]/]]
    ) {
      const { code, stderr } = await box.cli("jev", ["install", harness]);
      assert.match(stderr, `Nothing was changed. Install ${harness}`);
      assert.match(stderr, steps);
      assert.equal([code, (await box.cli("jev", ["uninstall", harness])).code], [1, 0]);
    }
    assert.equal(readdirSync(box.home), []);
  });

  test("keep the files of a plugin that the harness still lists", async () => {
    const box = bareMachine();
    addToProfile(box, "tripod-jev");
    const { code, stderr } = await box.cli("jev", ["uninstall", "dsh"]);
    assert.match(stderr, /take tripod-jev out of both lists/);
    assert.is(code, 1);
    await assertDoctor(box, "jev", 0, `tripod-jev ${VERSION}`);
  });

  test("refuse wrong usage", async () => {
    const box = bareMachine();
    for (
      const args of [[], ["vim"], ["codex", "--profile", "web"], ["dsh", "--profile", "../web"], ["dsh", "--profile="]]
    ) {
      assert.is((await box.cli("jev", ["install", ...args])).code, 2, args.join(" "));
    }
  });
});
