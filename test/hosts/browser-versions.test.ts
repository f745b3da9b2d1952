// The built cards against the shapes of newer DSH, which newer-client.js puts over the real one, and against faults.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { addRootPackage, browserSuite, installed, visit } from "../support/browser.ts";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { modelServer } from "../support/model-server.ts";
import { ROOT } from "../support/setup.mjs";

function rewrite(path, change) {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

async function visitAsNewer(slot) {
  const host = installed(await modelServer());
  host.patch(addRootPackage(host));
  const shim = readFileSync(join(ROOT, "test/cards/newer-client.js"), "utf8");
  rewrite(
    join(host.packages, "dsh-tripod/dist/all/client.js"),
    (script) => shim + script.replace("window.__ModuleLoader__.load", `loadAsNewerDsh(${JSON.stringify({ slot })})`),
  );
  const ui = await visit(host);
  await ui.openPlugins();
  return ui;
}

browserSuite("the cards on other DSH versions", (test) => {
  test("on the package's page, through the remote services", async () => {
    const jev = await jevServer();
    const ui = await visitAsNewer("plugins.bundle.config");
    await ui.page.getByRole("tab", { name: "dsh-tripod" }).click();
    assert.is(await (await ui.card("Structured output")).getByRole("switch").count(), 4);
    assert.match(await (await ui.card("Advisor")).getByLabel("Service", { exact: true }).innerText(), "DeepSeek");

    const card = await ui.card("Jev");
    await card.getByLabel("Base URL").fill(jev.url);
    await card.getByLabel("API key").fill(JEV_KEY);
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("jev_check_connection"), '"ok":true');
    await ui.press("Remove", card);
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("jev_check_connection"), "Error (no_key)");
    assert.equal(ui.problems, []);
  });

  test("in a tab of Settings", async () => {
    const ui = await visitAsNewer("settings.plugins.tab");
    await ui.page.getByRole("tab", { name: "Advisor" }).click();
    const card = await ui.card("Advisor");
    await card.getByRole("switch").uncheck();
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("ask_advisor", { question: "Why?" }), '"status":"disabled"');
  });

  test("a script that cannot load, or cannot mount, leaves the page and the other cards working", async () => {
    const host = installed(await modelServer());
    const client = (id) => join(host.packages, `tripod-${id}/client.js`);
    rewrite(client("jev"), (script) => script.replace('require("react")', 'require("gone")'));
    rewrite(client("advisor"), (script) => script.replace(".effect(", ".gone("));
    const ui = await visit(host);
    await ui.openPlugins();
    await ui.card("Structured output");
    assert.is(await ui.page.locator(".tp-settings").count(), 1);
    assert.equal(ui.problems, []);
  });
});
