// What the page shows of a plugin's place in DSH: its listing, a second copy, a taken name and a broken script.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { browserSuite, installed, visit } from "../support/browser.ts";
import { IS_OLD } from "../support/dsh.ts";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { modelServer } from "../support/model-server.ts";
import { until } from "../support/sandbox.ts";

browserSuite("a plugin's place in DSH", (test) => {
  test("the card names a tool that another plugin has taken, and broken scripts leave it working", async () => {
    const host = installed(await modelServer());
    const clash =
      `export const inject = ["tools"]; export const apply = (ctx) => void ctx.tools.register({ name: "jev_status",
      description: "Another's", parameters: { type: "object" }, output: { schema: {}, render: () => [] }, execute() {} });`;
    host.patch([{ id: "clash", name: host.box.write("clash.mjs", clash, host.box.root) }]);
    for (
      const [id, from, to] of [["structured-output", 'require("react")', 'require("gone")'], [
        "advisor",
        ".effect(",
        ".gone(",
      ]]
    ) {
      const path = join(host.packages, `tripod-${id}/client.js`);
      writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
    }
    const ui = await visit(host);
    await ui.openPlugins();
    const card = await ui.card("Jev");
    assert.match(await card.getByRole("alert").innerText(), "taken the tool name jev_status");
    assert.is(await ui.page.locator(".tp-settings").count(), 1);

    await card.getByLabel("Base URL").fill((await jevServer()).url);
    await card.getByLabel("API key").fill(JEV_KEY);
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("jev_check_connection"), '"ok":true');
    await ui.press("Remove", card);
    assert.match(await ui.save(card), "Saved, but it cannot work yet: No API key");
    assert.match(await ui.call("jev_check_connection"), "Error (no_key)");
    assert.equal(ui.problems, []);
  });

  if (IS_OLD) return;

  test("of two copies one works and the other says so, until it takes over with the settings", async () => {
    const host = installed(await modelServer(), { "structured-output": { presets: ["code"] } }, {}, [
      "structured-output",
      "all",
      "jev",
    ]);
    const ui = await visit(host);
    const idle = await ui.card("Jev");
    assert.match(await idle.innerText(), "installed twice, and the other copy is in use");
    assert.is(await idle.getByRole("button").count(), 0);
    assert.ok(await (await ui.card("Structured output")).getByRole("switch", { name: "PTC mode" }).isChecked());
    const working = await ui.card("Jev", "Tripod");
    await working.getByLabel("Model").fill("jev-1.13.0");
    assert.match(await ui.save(working), /^Saved/);

    await ui.page.getByRole("switch", { name: "Enable Tripod" }).click();
    await until(async () => (await ui.web.settings("tripod-jev")).value.model === "jev-1.13.0");
    assert.match(await ui.call("jev_status"), '"model":"jev-1.13.0"');
    const { code, stdout } = await host.box.cli("advisor", ["doctor"]);
    assert.match(stdout, /FIX +DSH profile web has dsh-tripod switched off/);
    assert.is(code, 1);

    for (
      const [preference, texts] of Object.entries({
        en: ["Structured output", "Holds the agent's"],
        zh: ["结构化输出工具", "让智能体的最终回答"],
      })
    ) {
      await ui.web.set("locale", { preference });
      await ui.page.goto(ui.web.url);
      await ui.page.getByRole("navigation").getByRole("button").first().click();
      const entry = ui.page.getByRole("listitem").filter({ hasText: texts[1] }).filter({ hasText: texts[0] });
      assert.match(await entry.locator("img").getAttribute("src"), "data:image/svg+xml");
    }
  });
});
