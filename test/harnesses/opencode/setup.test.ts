// Installing into OpenCode starts no program, so none is needed here.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { isNewer } from "../../../src/core/copies.ts";
import { parseRun } from "../../../src/harnesses/opencode/headless.ts";
import { builtFile, sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const CODE = readFileSync(builtFile("structured-output"), "utf8");
const release = (version) => CODE.replace(/version:"[^"]+",schemas:/, `version:"${version}",schemas:`);

function machine() {
  const box = sandbox();
  const home = join(box.env.XDG_CONFIG_HOME = join(box.home, "配置 o'mine"), "opencode");
  const run = (version, ...args) => box.run(process.execPath, [box.write("download.mjs", release(version)), ...args]);
  return { box, home, run };
}

suite("installing into OpenCode", (test) => {
  test("an older file asks for a flag, and the user's configuration is as it was afterwards", async () => {
    const { box, home, run } = machine();
    const config = box.write("opencode.jsonc", '{\n  // "x": "structured-output.mjs"\n}', home);
    box.write("plugins/mine.js", "export default () => ({})", home);
    assert.is((await run("2.10.0", "install", "opencode")).code, 0);

    const refused = await run("2.9.0", "install", "opencode");
    assert.is(refused.code, 1);
    assert.match(refused.stderr, /has Structured output 2\.10\.0.*older 2\.9\.0.*--downgrade/);
    assert.match((await run("2.9.0", "doctor")).stdout, /OpenCode: .* 2\.10\.0\..*install opencode --downgrade/);
    assert.match((await run("2.9.0", "install", "opencode", "--downgrade")).stdout, "replaces the earlier copy");
    assert.match((await run("2.9.0", "doctor")).stdout, /ok +Installed in OpenCode: .* 2\.9\.0\./);

    rmSync(join(home, "tripod/structured-output"), { recursive: true });
    assert.match((await run("2.9.0", "doctor")).stdout, /FIX .*whose files are gone/);
    assert.match((await run("2.9.0", "uninstall", "opencode")).stdout, "Removed");
    assert.equal(readdirSync(join(home, "plugins")), ["mine.js"]);
    assert.is(readFileSync(config, "utf8"), '{\n  // "x": "structured-output.mjs"\n}');
  });

  test("a drop-in is left alone, whatever its name, and doctor finds every copy", async () => {
    const { box, home, run } = machine();
    const dropIn = box.write("plugins/tripod-structured-output.js", release("1.0.0"), home);
    assert.match((await run("2.0.0", "install", "opencode")).stdout, `has it already, from ${dropIn}`);
    assert.match((await run("2.0.0", "uninstall", "opencode")).stdout, "There is no copy that install made");
    assert.is(readFileSync(dropIn, "utf8"), release("1.0.0"));

    box.write("opencode.json", { mcp: { it: { command: ["node", "/a/structured-output.mjs", "mcp"] } } }, home);
    box.write(".opencode/plugins/structured-output.mjs", CODE);
    assert.match((await run("1.0.0", "doctor")).stdout, /FIX +OpenCode has 2 copies[^]*FIX .*\.mjs\. Rename it/);
  });

  test("versions are ordered by number, with a pre-release before its release", () => {
    const ordered = ["0.9.0", "0.10.0-rc.2", "0.10.0-rc.10", "0.10.0", "0.10.1", "1.0.0-alpha", "1.0.0+build-5"];
    const pairs = ordered.flatMap((a, i) => ordered.map((b, j) => ({ a, b, expected: i > j })));
    assert.equal(pairs.filter(({ a, b, expected }) => isNewer(a, b) !== expected), []);
  });
});

suite("an opencode command line", (test) => {
  test("keeps for a correction only who works where", () => {
    const args = "--pure run -m a/run --format=json -f a.txt --dir=sub --fork -s one --auto Go -- --agent x";
    assert.equal(parseRun(args.split(" ")), {
      first: "--pure -m a/run -f a.txt --dir=sub --fork -s one --auto Go -- --agent x".split(" "),
      kept: "--pure -m a/run --dir=sub --auto".split(" "),
      hasTask: true,
    });
  });

  test("must be run, and has a task in a message or a command", () => {
    for (const args of [[], ["serve"], ["-m", "run"]]) assert.throws(() => parseRun(args), /Only `opencode run`/);
    assert.is(parseRun(["run", "--title", "A title"]).hasTask, false);
    assert.is(parseRun(["run", "--command", "review"]).hasTask, true);
  });
});
