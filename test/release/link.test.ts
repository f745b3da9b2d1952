import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import * as assert from "uvu/assert";
import { OPTIONS } from "../../src/release/bundle.ts";
import { splitAtRequire } from "../../src/release/bundle-plugins.ts";
import { link, UNPACKER } from "../../src/release/link.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

/** Links `main.ts` of these files, and gives what its default export returns. */
async function linked(files) {
  const box = sandbox();
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  const chunks = await esbuild.build({
    ...OPTIONS,
    stdin: { contents: 'export { default } from "./main.ts";', resolveDir: box.workspace },
    entryPoints: [UNPACKER],
    splitting: true,
    outdir: "chunks",
    plugins: [splitAtRequire, ...OPTIONS.plugins],
  });
  return (await import(pathToFileURL(box.write("linked.mjs", link(chunks, "<stdin>", '"given"'))).href)).default;
}

suite("linking chunks into one file", (test) => {
  test.after(() => esbuild.stop());

  test("evaluates a module once, when it is first imported or required, and leaves look-alike text alone", async () => {
    const text = 'import{a as b}from"./log.js"; $& 中文 export{a as b};';
    const { log, given, later, atOnce, broken } = await linked({
      "log.ts": "export const log = [];",
      "later.ts": `import { log } from "./log.ts"; log.push("later"); export const text = ${JSON.stringify(text)};`,
      "at-once.ts": 'import { log } from "./log.ts"; log.push("at once"); export const answer = 42;',
      "require.cts": 'module.exports = () => module.require("./at-once.ts");',
      "broken.ts": 'throw new Error("broken");',
      "main.ts": `import { log } from "./log.ts"; import atOnce from "./require.cts";
        export default (given) =>
          ({ log, given, atOnce, later: () => import("./later.ts"), broken: () => import("./broken.ts") });`,
    });
    assert.equal({ given, log }, { given: "given", log: [] });
    assert.equal([(await later()).text, (await later()).text, atOnce().answer], [text, text, 42]);
    assert.equal(log, ["later", "at once"]);
    assert.is(await broken().catch(({ message }) => message), "broken");
  });

  test("a built file still knows host names, whose tables it loads late", async () => {
    const box = sandbox();
    const schema = box.write("schema.json", {
      prefixItems: [{ format: "hostname" }],
      items: { format: "idn-hostname" },
    });
    const input = JSON.stringify(["no_host!", "例子.中国", "-例子"]);
    const { stderr } = await box.cli("structured-output", ["check", schema, "-"], { input });
    assert.equal(stderr.match(/^\$.*?format [\w-]+/gm), [
      "$[0]: expected format hostname",
      "$[2]: expected format idn-hostname",
    ]);
  });

  test("refuses a module whose exports would be missing", async () => {
    const refusal = await linked({
      "late.js": "export const late = [];",
      "common.cjs": 'module.exports = require("./late.js");',
      "main.ts": 'import common from "./common.cjs"; export default () => common;',
    }).catch(({ message }) => message);
    assert.match(refusal, /common\.cjs requires the ES module .*late\.js/);
    const dynamic = await linked({ "main.ts": 'export default () => import("node:zlib");' }).catch((error) => error);
    assert.match(dynamic.message, /main\.ts calls import\(\) on .*zlib/);
  });
});
