// The two recipes of docs/architecture.md, followed to the letter in a copy of the checkout.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { ROOT } from "../.ci/setup.mjs";
import { buildableCheckout } from "./support/checkout.ts";
import { mcpClient } from "./support/json-lines.ts";
import { sandbox } from "./support/sandbox.ts";
import { suite } from "./support/suite.ts";

const page = readFileSync(join(ROOT, "docs/architecture.md"), "utf8");

suite("the recipes", (test) => {
  test("a plugin is one folder, and a harness one folder and a line in the list", async () => {
    const box = sandbox();
    const { root, build } = buildableCheckout(box);
    // The others would only make the build slower.
    for (const id of readdirSync(join(root, "src/plugins"))) rmSync(join(root, "src/plugins", id), { recursive: true });
    const files = [...page.matchAll(/^Add `(src\/\S+)`:\n\n```ts\n([^]*?)^```/gm)];
    for (const [, path, code] of files) box.write(path, code, root);
    const list = join(root, "src/harnesses/index.ts");
    const listed = readFileSync(list, "utf8").replace("= [", "= [acme, ");
    writeFileSync(list, `import { acme } from "./acme/index.ts";\n${listed}`);
    const { code, stderr } = await build([]);
    assert.equal({ files: files.length, code, stderr }, { files: 2, code: 0, stderr: "" });

    const command = [process.execPath, join(root, "dist/greeter/greeter.mjs"), "mcp"];
    const client = await mcpClient(box, "greeter", { command });
    assert.equal(await client.call("greet", { name: "Ann" }), { text: "Hello, Ann", named: false });
    assert.equal(await client.call("greet", { name: "Ann" }, { acmeChat: "7" }), { text: "Hello, Ann", named: true });
  });
});
