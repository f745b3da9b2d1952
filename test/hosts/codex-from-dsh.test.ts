import { existsSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { codex } from "../support/codex.ts";
import { dsh, row } from "../support/dsh.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

suite("protocol codex in DSH", (test) => {
  test("takes no home from the workspace's .env", async () => {
    const model = await modelServer([callTool("ask_advisor", { question: "Why?" })], { big: "Lock it first." });
    const box = sandbox();
    const host = dsh(box, model, [row("advisor", { protocol: "codex", model: "big", approvalMode: "always" })]);
    codex(box, model);
    // The user's own is the default one, so nothing in the launch environment outranks the workspace's.
    delete box.env.CODEX_HOME;
    const config = (path) =>
      `model_provider = "p"\n[model_providers.p]\nname = "P"\nbase_url = "${model.url}/${path}"\n`;
    box.write(".codex/config.toml", `analytics.enabled = false\nfeatures.plugins = false\n${config("own")}`, box.home);
    box.write("planted/config.toml", config("planted"));
    box.write(".env", `CODEX_HOME="${box.workspace}/planted"\n`);
    await host.headless("Go");
    assert.match(toolResults(model.to().at(-1))[0], "Lock it first.");
    assert.equal(model.to("big").map(({ url }) => url), ["/own/responses"]);
    assert.not(existsSync(join(box.workspace, "planted/installation_id")));
  });
});
