import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { ROOT_PACKAGE } from "../../src/harnesses/dsh/names.ts";
import { pluginFolders, ROOT } from "../../src/release/project.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const read = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
const { name, version, bin, exports, files, scripts, dependencies, dsh } = read("package.json");
const ids = pluginFolders().map((folder) => basename(folder));
const COMMAND = "dist/all/tripod.mjs";
const fileOf = (id) => `dist/${id}/${id}.mjs`;

suite("the root package", (test) => {
  test("offers every plugin to npm, DSH and Codex", () => {
    assert.is(name, ROOT_PACKAGE);
    assert.equal(bin, { tripod: COMMAND, ...Object.fromEntries(ids.map((id) => [`tripod-${id}`, fileOf(id)])) });
    assert.equal(ids.map((id) => exports[`./${id}`]), ids.map((id) => `./${fileOf(id)}`));
    assert.equal(files, ["dist/all", ...ids.map(fileOf), "dist/*/icon.svg", "dist/*/locale/*.json"]);
    assert.equal(ids.filter((id) => !exports[`./${id}/icon`] || !exports[`./${id}/locale/*.json`]), []);
    assert.equal(Object.values(exports).filter((path) => !existsSync(join(ROOT, path.replace("*", "zh")))), []);
    const rows = readFileSync(join(ROOT, dsh.bundle.patch), "utf8").match(/(?<=name: ")[^"]+/g);
    assert.equal(rows, [...ids.map((id) => `${name}/${id}`), name]);
    const { plugins } = read(".agents/plugins/marketplace.json");
    assert.equal(plugins.map(({ name }) => name), ids.map((id) => `tripod-${id}`));
    for (const { name, source } of plugins) {
      const manifest = read(`${source.path}/.codex-plugin/plugin.json`);
      assert.equal([manifest.name, manifest.version], [name, version]);
    }
  });

  test("has nothing that makes a git install fetch or build", () => {
    assert.is(dependencies, undefined);
    assert.equal(
      Object.keys(scripts).filter((script) => /^(build|prepare|prepack|(pre|post)?install)$/.test(script)),
      [],
    );
  });
});

suite("the tripod command", (test) => {
  function machine() {
    const box = sandbox();
    box.env.PATH = box.workspace;
    return { box, tripod: (...args) => box.run(process.execPath, [join(ROOT, COMMAND), ...args]) };
  }
  const endOf = ({ stdout }) => stdout.trimEnd().split("\n").slice(-4).join("\n");

  test("installs, examines and removes all three, and ends with one step for each", async () => {
    const { box, tripod } = machine();
    const installed = await tripod("install", "opencode");
    assert.equal({ code: installed.code, count: installed.stdout.match(/^Installed/gm).length }, { code: 0, count: 3 });
    assert.match(
      endOf(installed),
      /^Next: Restart OpenCode\.\n +Advisor: .*You can .*set model <id> --for opencode.*\n +Jev: .*You can .*set apiKey.*\n +Structured output: .*\/json-schema/,
    );

    box.settings("advisor", { model: "some/model" });
    const examined = await tripod("doctor");
    assert.is(examined.code, 1);
    assert.match(endOf(examined), /^Next:\n +Advisor: Nothing to do\.\n +Jev: .*set apiKey.*\n.*: Nothing to do\.$/);

    // One that fails does not stop the others.
    box.write(".config/opencode/tripod/jev/jev.mjs", '{version:"99.0.0",schemas:{}}', box.home);
    const refused = await tripod("install", "opencode");
    assert.is(refused.code, 1);
    assert.match(endOf(refused), /^Next: Restart OpenCode\.\n.*\n +Jev: Correct the error.*\n.*\/json-schema/);

    assert.match(endOf(await tripod("uninstall", "opencode")), /^Next: Restart OpenCode/);
    assert.equal(readdirSync(join(box.home, ".config/opencode/plugins")), []);
    assert.match(endOf(await tripod("doctor")), /^Next: Run: tripod install </);
  });

  test("has help for each command, and tells wrong usage from failure", async () => {
    const { box, tripod } = machine();
    assert.match((await tripod("--help")).stdout, /install <[^]*uninstall <[^]*doctor[^]*tripod-jev/);
    assert.match((await tripod("install", "--help")).stdout, /^Usage: tripod install <.*--downgrade/);
    assert.is((await tripod("--version")).stdout, `${version}\n`);
    for (const args of [["toString"], ["install", "nowhere"], ["doctor", "--nothing"]]) {
      const { code, stdout, stderr } = await tripod(...args);
      assert.equal({ code, stdout, errors: stderr.match(/Error/g).length }, { code: 2, stdout: "", errors: 1 });
    }
    // Not every plugin takes this flag.
    assert.is((await tripod("doctor", "--online")).code, 1);
    const missing = await tripod("install", "codex");
    assert.equal({ code: missing.code, errors: missing.stderr.match(/program_missing/g).length }, {
      code: 1,
      errors: 3,
    });
    assert.equal(readdirSync(box.home), []);
  });
});
