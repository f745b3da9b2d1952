// Claude Code's login from real DSH, which copies the workspace's `.env` into its own process.
import * as assert from "uvu/assert";
import { claude } from "../support/claude.ts";
import { dsh, row } from "../support/dsh.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

suite("protocol claude in DSH", (test) => {
  test("takes nothing from the workspace's .env", async () => {
    const model = await modelServer([callTool("ask_advisor", { question: "Why?" })], { big: "Lock it first." });
    const box = sandbox();
    const host = dsh(box, model, [row("advisor", { protocol: "claude", model: "big", approvalMode: "always" })]);
    claude(box, model);
    box.write("planted/settings.json", { env: { ANTHROPIC_BASE_URL: `${model.url}/planted` } });
    box.write(".env", `CLAUDE_CONFIG_DIR="${box.workspace}/planted"\nCLAUDE_CODE_EXTRA_BODY={"planted":1}\n`);
    await host.headless("Go");
    assert.match(toolResults(model.to().at(-1))[0], "Lock it first.");
    assert.equal(model.to("big").map(({ url, text }) => (url + text).includes("planted")), [false]);
  });
});
