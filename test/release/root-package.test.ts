import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as assert from "uvu/assert";
import { ROOT_PACKAGE } from "../../src/harnesses/dsh/names.ts";
import { pluginFolders, ROOT } from "../../src/release/project.ts";
import { suite } from "../support/suite.ts";

const read = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
const { name, version, bin, exports, files, scripts, dependencies, dsh } = read("package.json");
const ids = pluginFolders().map((folder) => basename(folder));
const fileOf = (id) => `dist/${id}/${id}.mjs`;

suite("the root package", (test) => {
  test("offers every plugin to npm, DSH and Codex", () => {
    assert.is(name, ROOT_PACKAGE);
    assert.equal(bin, Object.fromEntries(ids.map((id) => [`tripod-${id}`, fileOf(id)])));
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
