import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { builtFile, IDS, sandbox } from "./support/sandbox.ts";
import { ROOT } from "../.ci/setup.mjs";
import { suite } from "./support/suite.ts";

const SOURCE = join(ROOT, "src");
const sources = readdirSync(SOURCE, { recursive: true }).filter((path) => path.endsWith(".ts")).map((path) => {
  const text = readFileSync(join(SOURCE, path), "utf8");
  const imports = [...text.matchAll(/(?:from |import\(|require\()"(\.[^"]+)"/g)]
    .map(([, target]) => relative(SOURCE, join(SOURCE, dirname(path), target)).split(sep));
  return { path: path.split(sep), imports, code: text.replace(/\/\*[^]*?\*\/|(?<!:)\/\/.*/g, "") };
});

const MAY_IMPORT = {
  host: ["host", "lib"],
  lib: ["lib", "host"],
  plugins: ["plugins", "host", "lib"],
  cards: ["cards", "host", "lib"],
  adapters: ["adapters", "host", "lib", "release"],
  release: ["release", "adapters", "cards", "host", "lib"],
};

suite("architecture", (test) => {
  test("each layer imports only the layers below it, and no plugin imports another", () => {
    assert.ok(sources.flatMap(({ imports }) => imports).length > 100);
    const breaches = sources.flatMap(({ path, imports }) =>
      imports.filter(([layer, name]) =>
        !MAY_IMPORT[path[0]].includes(layer) || (layer === "plugins" && name !== path[1])
      )
        .map((target) => `${path.join("/")} imports ${target.join("/")}`)
    );
    assert.equal(breaches, []);
  });

  test("no adapter or card names a plugin, and no plugin names a harness", () => {
    const naming = (layers, names) =>
      sources.filter(({ path, code }) => layers.includes(path[0]) && names.test(code)).map(({ path }) =>
        path.join("/")
      );
    assert.equal(naming(["adapters", "cards", "host"], /\bjev|advisor|structured.?output/i), []);
    assert.equal(naming(["plugins"], /\bdsh\b|codex|ipollowork|\bmcp\b/i), []);
  });

  test("files are deleted and renamed, and programs started, only where Windows's faults are handled", () => {
    const using = (pattern) => sources.filter(({ code }) => pattern.test(code)).map(({ path }) => path.join("/"));
    // On Windows, some versions of Node's rm and cp do nothing or crash under a non-ASCII path.
    assert.equal(using(/\b(rm|cp)Sync\b|\b(rm|cp)\(|\b(rm|cp)\b[^;]*from "node:fs/), []);
    assert.equal(using(/\b(rename|unlink|rmdir)(Sync\b|\()/), ["lib/files.ts"]);
    assert.equal(using(/child_process/), ["lib/programs.ts"]);
    assert.equal(using(/\bshell\s*:|\bexecSync\b/), []);
  });

  for (const id of IDS) {
    test(`${id}.mjs is small, needs no package and carries its licences`, () => {
      const code = readFileSync(builtFile(id), "utf8");
      assert.ok(statSync(builtFile(id)).size <= 400 * 1024);
      assert.not.match(code, /\bimport\s*\(\s*"|\bfrom\s*"[\w@.]|\bimport\s*"/);
      assert.equal([...code.matchAll(/getBuiltinModule\("(?!node:)/g)], []);
      assert.match(code, /valibot [\d.]+ \(MIT\)\. Copyright[^]*Permission is hereby granted/);
    });

    test(`${id}.mjs runs alone, and importing it does nothing`, async () => {
      const box = sandbox();
      const file = box.write("alone.mjs", readFileSync(builtFile(id)));
      const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
      assert.is((await box.run(process.execPath, [file, "--version"])).stdout, `${version}\n`);
      const imported = await box.run(process.execPath, ["-e", `import("${pathToFileURL(file)}")`]);
      assert.equal([imported.code, imported.stdout, imported.stderr, readdirSync(box.home)], [0, "", "", []]);
    });
  }
});
