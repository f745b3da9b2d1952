// The MCP server's working directory, and the workspace that Codex names.
import { existsSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { writeFolder } from "../../src/lib/generated.ts";
import { filesIn } from "../support/downloads.ts";
import { mcpClient } from "../support/json-lines.ts";
import { IS_WINDOWS, preloading } from "../support/platform.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const ID = "structured-output";
const inWorkspace = (sandboxCwd) => ({ threadId: sandboxCwd, "codex/sandbox-state-meta": { sandboxCwd } });

/** Starts the server as Codex does, in a plugin's folder that is reached through a link. */
async function startInstalled(box, env) {
  const cache = join(box.root, "cache");
  writeFolder(join(cache, "0.1.0"), filesIn(dirname(builtFile(ID))));
  symlinkSync(cache, join(box.root, "link"), "junction");
  const command = [process.execPath, `./${ID}.mjs`, "mcp"];
  return { cache, client: await mcpClient(box, ID, { command, cwd: join(box.root, "link/0.1.0"), env }) };
}

suite("a server that starts in its plugin's folder", (test) => {
  test("leaves it, so that an upgrade can rename it, and takes no folder for the workspace", async () => {
    const box = sandbox();
    const probe = preloading(box, 'process.on("exit", () => fs.writeFileSync("was-here", ""));');
    const { cache, client } = await startInstalled(box, { ...probe, TRIPOD_SCHEMA: "schema.json" });
    renameSync(join(cache, "0.1.0"), join(cache, "backup"));
    assert.match((await client.call("StructuredOutput", { output: {} })).error, "workspace is not known");
    client.child.stdin.end();
    await client.exited;
    assert.ok(existsSync(join(box.home, "was-here")));
  });

  test("clears an earlier answer at once, but not a file that may turn out to be the schema", async () => {
    for (const [name, stays] of [["answer.json", false], ["Schema.json", true]]) {
      const box = sandbox();
      const TRIPOD_OUTPUT = box.write(name, { type: "object" });
      await startInstalled(box, { TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT });
      assert.is(existsSync(TRIPOD_OUTPUT), stays, name);
    }
  });
});

suite("a workspace on another system", (test) => {
  const FOREIGN_URLS = IS_WINDOWS ? ["file:///home/me"] : ["file:///C:/Users/me", "file://server/share/me"];

  test("fails no call that needs none", async () => {
    const client = await mcpClient(sandbox(), "jev");
    for (const url of [...FOREIGN_URLS, "file:///a%2Fb", "file://["]) {
      assert.is((await client.call("jev_status", {}, inWorkspace(url))).configured, false, url);
    }
  });

  test("is not taken for a folder here, in a call or a hook", async () => {
    const box = sandbox({ TRIPOD_SCHEMA: "schema.json" });
    box.write("schema.json", { type: "object" });
    const client = await mcpClient(box, ID, { command: [process.execPath, builtFile(ID), "mcp", "--hooks"] });
    const submit = (url) => client.call("StructuredOutput", { output: {} }, inWorkspace(url));
    for (const url of FOREIGN_URLS) assert.match((await submit(url)).error, "workspace is not known");
    assert.equal((await submit(pathToFileURL(box.workspace).href)).output, {});
    const cwd = IS_WINDOWS ? "/home/me" : "C:\\Users\\me";
    const { reason } = await client.call("hook", { hook_event_name: "UserPromptSubmit", session_id: "s", cwd }, {
      threadId: "s",
    });
    assert.match(reason, "workspace is not known");
  });
});
