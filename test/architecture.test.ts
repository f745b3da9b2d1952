import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { HARNESSES } from "../src/harnesses/index.ts";
import { builtFile, IDS, sandbox } from "./support/sandbox.ts";
import { ROOT } from "../.ci/setup.mjs";
import { suite } from "./support/suite.ts";

const SOURCE = join(ROOT, "src");
const sources = readdirSync(SOURCE, { recursive: true }).filter((path) => /\.c?tsx?$/.test(path)).map((path) => {
  const text = readFileSync(join(SOURCE, path), "utf8");
  const imports = [...text.matchAll(/(?:from |import\(|require\()"(\.(?!\/src\/)[^"]+)"/g)]
    .map(([, target]) => relative(SOURCE, join(SOURCE, dirname(path), target)).split(sep));
  return { path: path.split(sep), imports, text, code: text.replace(/\/\*[^]*?\*\/|(?<!:)\/\/.*/g, "") };
});

/** Besides its own files. In `plugins` and `harnesses`, each folder stands alone. */
const MAY_IMPORT = {
  lib: [],
  core: ["lib"],
  plugins: ["core", "lib"],
  harnesses: ["core", "lib"],
  mcp: ["core", "lib"],
  cli: ["harnesses/index.ts", "mcp", "core", "lib"],
  release: ["cli", "harnesses/index.ts", "core", "lib"],
};

const LIST = "harnesses/index.ts";
const unitOf = ([layer, name]) => ["plugins", "harnesses"].includes(layer) ? `${layer}/${name}` : layer;
const named = (some) => some.map(({ path }) => path.join("/"));

suite("architecture", (test) => {
  test("each layer imports only the layers below it, and no plugin or harness imports another", () => {
    assert.ok(sources.flatMap(({ imports }) => imports).length > 100);
    const breaches = sources.filter(({ path }) => unitOf(path) !== LIST).flatMap(({ path, imports }) =>
      imports.filter((target) => ![unitOf(path), ...MAY_IMPORT[path[0]]].includes(unitOf(target)))
        .map((target) => `${path.join("/")} imports ${target.join("/")}`)
    );
    assert.equal(breaches, []);
  });

  test("no imports form a cycle", () => {
    const importsOf = new Map(
      sources.map(({ path, imports }) => [path.join("/"), imports.map((one) => one.join("/"))]),
    );
    const [cleared, cycles] = [new Set(), []];
    function visit(file, trail) {
      if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
      else if (!cleared.has(file)) {
        for (const next of importsOf.get(file)) visit(next, [...trail, file]);
        cleared.add(file);
      }
    }
    for (const file of importsOf.keys()) visit(file, []);
    assert.equal(cycles, []);
  });

  test("a harness is named only in its folder and in the list", () => {
    const build = { path: ["build.ts"], text: readFileSync(join(ROOT, "build.ts"), "utf8") };
    for (const { id } of HARNESSES) {
      // With a model's id, such as gpt-5-codex or claude-opus, or a pattern for ids, no harness is meant.
      const name = new RegExp(`(?<!gpt-[\\w.]+-|/\\^)${id}(?!-(opus|sonnet|haiku|mini|max)|[- ]\\d)`, "i");
      const others = [...sources, build].filter(({ path }) => ![LIST, `harnesses/${id}`].includes(unitOf(path)));
      assert.equal(named(others.filter(({ text }) => name.test(text))), [], id);
    }
  });

  test("no harness or interface names a plugin", () => {
    const shared = sources.filter(({ path }) => ["core", "harnesses", "mcp", "cli"].includes(path[0]));
    // ADVISOR_TOOL is a harness's switch for a tool of its own.
    assert.equal(named(shared.filter(({ code }) => /\bjev|advisor(?!_tool)|structured.?output/i.test(code))), []);
  });

  test("an unknown host is told so, and is not taken for another", async () => {
    const script = `import("${
      pathToFileURL(builtFile("jev"))
    }").then(async (file) => console.log(await file.default({ other: 1 })))`;
    const { code, stdout, stderr } = await sandbox().run(process.execPath, ["-e", script]);
    assert.equal({ code, stdout }, { code: 0, stdout: "{}\n" });
    assert.match(stderr, /does not know this host.* mcp/);
  });

  test("files are deleted and renamed, and programs started, only where Windows's faults are handled", () => {
    const using = (pattern) => sources.filter(({ code }) => pattern.test(code)).map(({ path }) => path.join("/"));
    // On Windows, some versions of Node's rm and cp do nothing or crash under a non-ASCII path.
    assert.equal(using(/\b(rm|cp)Sync\b|\b(rm|cp)\(|\b(rm|cp)\b[^;]*from "node:fs/), []);
    assert.equal(using(/\b(rename|unlink|rmdir)(Sync\b|\()/), ["lib/files.ts"]);
    assert.equal(using(/child_process/), ["lib/programs.ts"]);
    assert.equal(using(/\bshell\s*:|\bexecSync\b/), []);
  });

  test("no module exports a variable, since a built file's importers would not see it change", () => {
    assert.equal(named(sources.filter(({ code }) => /^export (let|var) /m.test(code))), []);
  });

  for (const id of IDS) {
    test(`${id}.mjs is small, needs no package and carries its licences`, () => {
      const code = readFileSync(builtFile(id), "utf8");
      assert.ok(statSync(builtFile(id)).size <= 400 * 1024);
      assert.not.match(code, /\bimport\s*\(\s*"|\bfrom\s*"[\w@.]|\bimport\s*"/);
      assert.not.match(code, /esbuild|dist\/all/);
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
