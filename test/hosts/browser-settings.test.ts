// The settings cards in Chromium, against real `dsh web`. Each test boots once and goes through many steps.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { addByHand, browserSuite, installed, look, picture, visit } from "../support/browser.ts";
import { IS_OLD } from "../support/dsh.ts";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { modelServer } from "../support/model-server.ts";

const field = (card, name) => card.getByLabel(name, { exact: true });
const button = (card, name) => card.getByRole("button", { name, exact: true });
const inForce = (card) => card.locator(".tp-force").innerText();
const outcome = (card) =>
  card.getByRole("status").filter({ hasText: /[^…]$/ }).filter({ hasNotText: /^(Unsaved|有未)/ });
const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

/** Presses a button of the card, and returns what the card then says. */
async function press(card, name) {
  await button(card, name).click();
  return await outcome(card).innerText();
}

browserSuite("DSH's settings cards", (test) => {
  test("a new user is led to a set-up that works, which survives a restart", async () => {
    const replies = { "typed-id": "Pin the clock.", "locked": { status: 401, body: { error: { message: "No" } } } };
    const [jev, model] = [await jevServer(), await modelServer([], replies)];
    const host = installed(model, {}, { TYPESAFE_BASE_URL: jev.url });
    let ui = await visit(host);
    await ui.openPlugins();

    let card = await ui.card("Jev");
    if (IS_OLD) {
      assert.equal(await ui.page.locator(".tp-settings b").allInnerTexts(), ["Advisor", "Jev", "Structured output"]);
    } else assert.is((await ui.page.locator("body").innerText()).match(/Picks among tools/g).length, 1);
    assert.match(await inForce(card), `Asks jev-latest at ${jev.url}`);
    assert.match(await inForce(card), /No API key is set[^]*Base URL: from the variable TYPESAFE_BASE_URL/);
    assert.match(await press(card, "Test"), "Test failed: No API key is set");
    await field(card, "Model").fill("jev-1.13.0");
    await field(card, "API key").fill("a-wrong-key");
    assert.match(await press(card, "Save and test"), /^Test failed: .*refused the .*key/);
    await look(ui, "jev-wrong-key");
    await field(card, "API key").fill(JEV_KEY);
    assert.is(await press(card, "Save"), "Saved");
    assert.is(await field(card, "API key").inputValue(), "");
    assert.match(await press(card, "Test"), /^It works: the answer came in \d+ ms/);
    assert.is(jev.requests.length, 2);

    card = await ui.card("Structured output");
    assert.match(
      await card.innerText(),
      /Needs attention[^]*No agent preset is on, so \/json-schema goes to the model/,
    );
    assert.is(await button(card, "Test").count(), 0);
    assert.equal(await card.locator("fieldset label").allInnerTexts(), [
      "Standard mode",
      "PTC mode",
      "Minimal mode",
      "Creator mode",
    ]);
    await card.getByRole("switch", { name: "Standard mode" }).check();
    await field(card, "Attempts per turn").fill("9");
    await card.getByText("Default: 4").getByRole("button", { name: "Restore" }).click();
    assert.ok(await hasFocus(card.getByPlaceholder("4")));
    await field(card, "Attempts per turn").fill("2");
    assert.is(await press(card, "Save"), "Saved");

    card = await ui.card("Advisor");
    await field(card, "Service").selectOption({ label: "DeepSeek" });
    assert.match(await press(card, "Save"), "Saved, but it cannot work yet: No model is set");
    await field(card, "Model").fill(await card.locator("datalist option").first().getAttribute("value"));
    await field(card, "Reasoning effort").fill("utmost");
    assert.match(await press(card, "Save"), /cannot work yet: .* has no reasoning effort “utmost”\. Use .*high/);
    await field(card, "Reasoning effort").fill("");
    assert.is(await press(card, "Save"), "Saved");
    assert.match(await inForce(card), `at DeepSeek (${model.url})`);
    assert.is(model.requests.length, 0);
    await field(card, "Model").fill("locked");
    assert.match(await press(card, "Save and test"), "Test failed: The service refused the API key");
    await field(card, "Model").fill("typed-id");
    assert.is(await field(card, "Reviewer's model").count(), 0);
    await card.getByRole("radio", { name: /reviewer model.*One extra call/ }).check();
    await field(card, "Reviewer's model").fill("locked");
    assert.match(
      await press(card, "Save and test"),
      "Test failed: The reviewer failed. The service refused the API key",
    );
    await card.getByRole("radio", { name: /Always send/ }).check();
    assert.match(await press(card, "Save"), "Saved, but check this: DeepSeek does not list typed-id");
    assert.match(await press(card, "Test"), "It works");
    assert.is(model.requests.length, 4);

    // An edit is marked, has Save in view, and is still there after a visit to another page.
    await ui.page.setViewportSize({ width: 1100, height: 700 });
    await field(card, "Use the advisor").uncheck();
    await card.locator("summary").scrollIntoViewIfNeeded();
    const { y, height } = await button(card, "Save").boundingBox();
    assert.ok(y + height <= 700, `Save is ${y} px down`);
    await look(ui, "advisor-unsaved");
    // On 0.2, the way to a card leads over the list of plugins.
    if (IS_OLD) await ui.closePlugins().then(ui.openPlugins);
    card = await ui.card("Advisor");
    assert.not.ok(await field(card, "Use the advisor").isChecked());
    assert.match(
      await card.innerText(),
      /Unsaved changes[^]*Advisor: typed-id[^]*Use the advisor\s+Unsaved[^]*Default: on/,
    );
    // Before a reload the browser asks, and nothing typed is stored.
    const asking = ui.page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type()));
    await ui.page.evaluate(() => void setTimeout(() => location.reload()));
    assert.is(await asking, "beforeunload");
    assert.not.ok(await field(card, "Use the advisor").isChecked());
    assert.not.match(await ui.page.evaluate(() => JSON.stringify([localStorage, sessionStorage])), JEV_KEY);
    await ui.press("Discard", card);
    assert.ok(await ui.page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))));
    assert.equal(ui.problems, []);

    await ui.page.close();
    await ui.web.stop();
    ui = await visit(host);
    assert.match(await ui.call("jev_check_connection"), '"ok":true');
    assert.is(jev.requests.at(-1).body.model, "jev-1.13.0");
    assert.match(await ui.call("ask_advisor", { question: "Why?" }), "Pin the clock.");
    const chat = await ui.web.open("standard");
    await chat.command('/json-schema {"type":"object"}');
    assert.match(JSON.stringify(await chat.say("Go.")), "in 2 attempts");
    assert.is(await (await ui.web.open("minimal")).command("/json-schema show"), undefined);

    const CARD = /tripod-jev\/card$/;
    await ui.page.route(CARD, (route) => route.abort());
    await ui.openPlugins();
    if (!IS_OLD) await ui.press("View Jev");
    card = ui.page.getByRole("group", { name: "Jev", exact: true });
    if (IS_OLD) await card.locator("summary").click();
    await card.getByText("Cannot load: tripod-jev does not answer").waitFor();
    await ui.page.unroute(CARD);
    await ui.press("Try again", card);
    assert.match(await inForce(card), "API key: stored in DSH as TYPESAFE_API_KEY");
    assert.not.match(await ui.page.content(), JEV_KEY);
    assert.not.match(
      readFileSync(join(host.home, IS_OLD ? "settings.yaml" : "profiles/web/cordis.patch.yml"), "utf8"),
      JEV_KEY,
    );
    assert.equal(ui.problems, []);
  });

  test("a save that is invalid, stale or refused is reported, and neither key nor approval follows an address", async () => {
    const [first, second] = [await jevServer(), await jevServer()];
    const [model, own] = [await modelServer([], { big: "There." }), await modelServer([], { big: "Here." })];
    const advisor = { baseUrl: own.url, model: "big", approvalMode: "always", reviewFallback: "skip" };
    const host = installed(model, { advisor, jev: { provider: "custom", baseUrl: first.url } });
    addByHand(host, "tripod-structured-output");
    const ui = await visit(host);
    await ui.web.api("storeKey", "OPENROUTER_API_KEY", "dsh-own-key");
    const saved = () => ui.web.settings("tripod-jev");
    await ui.openPlugins();
    let card = await ui.card("Jev");

    await field(card, "Base URL").fill("ftp://127.0.0.1");
    await card.getByText("Base URL must be an http(s) URL").waitFor();
    await field(card, "Model").press("Enter");
    assert.is(await outcome(card).innerText(), "Not saved: correct Base URL.");
    assert.ok(await hasFocus(field(card, "Base URL")));
    await ui.press("Discard", card);
    await field(card, "Model").press("Enter");
    assert.is(await outcome(card).innerText(), "Nothing to save");
    assert.is((await saved()).value.baseUrl, first.url);

    await field(card, "API key").fill(JEV_KEY);
    await ui.web.set("tripod-jev", { model: "jev" });
    assert.match(await press(card, "Save"), "Not saved: the settings changed elsewhere");
    assert.is(await field(card, "Model").inputValue(), "jev");
    assert.match(await card.innerText(), "No key");
    assert.match(await press(card, "Save and test"), "It works");

    await field(card, "Model").fill("jev-preview");
    await ui.page.route(
      /api.settings.mutate$/,
      (route) => route.continue({ postData: route.request().postData().replace("tripod-jev", "nobody") }),
      { times: 1 },
    );
    assert.match(await press(card, "Save"), /^Saving failed: .*nobody/);
    assert.is(await field(card, "Model").inputValue(), "jev-preview");

    await field(card, "Base URL").fill(second.url);
    await card.getByText(`JEV_CUSTOM_API_KEY was given for ${first.url}`).waitFor();
    assert.match(await press(card, "Save"), "Saved, but it cannot work yet: JEV_CUSTOM_API_KEY was given for");
    assert.match(await press(card, "Test"), "Test failed: JEV_CUSTOM_API_KEY was given for");
    assert.match(await ui.call("jev_check_connection"), /key_not_confirmed.*confirm or replace the key in .*Jev/);
    assert.is(second.requests.length, 0);
    await ui.press("Confirm", card);
    assert.match(await press(card, "Save and test"), "It works");

    await field(card, "Base URL").fill("http://jev.invalid");
    assert.match(await press(card, "Save"), /cannot work yet: .*plain HTTP/);
    await field(card, "Base URL").fill("");
    assert.match(await press(card, "Save"), "cannot work yet: A self-hosted server needs a base URL");

    await field(card, "Base URL").fill(second.url);
    await field(card, "Model").fill("mine");
    await ui.press("Remove", card);
    await card.getByText("Saving removes the stored JEV_CUSTOM_API_KEY.").waitFor();
    await ui.web.set("tripod-jev", { model: "jev-1.13.0" });
    assert.match(await press(card, "Save"), "Not saved");
    await card.getByText("Saved elsewhere: jev-1.13.0").waitFor();
    assert.is(await press(card, "Save"), "Saved");
    assert.match(await card.innerText(), "No key");

    // The row's own address must not show through for the next provider.
    await field(card, "Provider").selectOption("openrouter");
    assert.match(await press(card, "Save"), "Saved, but check this: mine is how another provider names a model");
    assert.is((await saved()).value.baseUrl ?? "", "");
    await card.getByText("Default: ~typesafe/jev-latest").getByRole("button").click();

    // A key that the card did not store cannot be removed there, and outlives one typed over it.
    assert.is(await button(card, "Remove").count(), 0);
    await field(card, "API key").fill(JEV_KEY);
    assert.is(await press(card, "Save"), "Saved");
    assert.match(await inForce(card), /Asks ~typesafe\/jev-latest[^]*as TRIPOD_OPENROUTER_API_KEY/);
    assert.match(readFileSync(join(host.home, ".credentials.yaml"), "utf8"), "dsh-own-key");

    // A new service is allowed in the same save, by keyboard, and a second Enter is no answer.
    const ask = () => ui.call("ask_advisor", { question: "Why?" });
    assert.match(await ask(), "Here.");
    card = await ui.card("Advisor");
    await field(card, "Service").selectOption({ label: "DeepSeek" });
    await field(card, "Model").press("Enter");
    await card.getByRole("alertdialog").getByText(`allow it for DeepSeek (${model.url})`).waitFor();
    await ui.page.keyboard.press("Enter");
    await look(ui, "advisor-question");
    assert.is((await ui.web.settings("tripod-advisor")).value.provider, undefined);
    for (const key of ["Tab", "Enter"]) await ui.page.keyboard.press(key);
    assert.match(await outcome(card).innerText(), /^Saved/);
    assert.match(await ask(), "There.");

    await ui.web.set("tripod-advisor", { baseUrl: `${own.url}/moved` });
    await field(card, "Service").selectOption("");
    await ui.press("Save", card);
    assert.match(await press(card, "Allow and save"), "Not saved: the settings changed elsewhere");
    await ui.press("Save", card);
    assert.match(await press(card, "Save without allowing"), "Saved, but check this: “Always send” is suspended");
    assert.match(
      await ask(),
      IS_OLD ? /review_required.*in Settings → Plugins → Advisor/ : /review_required.*sidebar's Plugins → Advisor/,
    );
    assert.is(await press(card, "Allow"), "Saved");
    assert.match(await ask(), "Here.");

    // Each card is in one place: only the row without a package's page has a tab.
    if (!IS_OLD) {
      await ui.press("Account menu");
      await ui.page.getByRole("menuitem", { name: "Settings" }).click();
      await ui.page.getByRole("dialog").getByRole("button", { name: /plugins/i }).click();
      await ui.page.getByRole("tab", { name: "Structured output" }).click();
      await look(ui, "settings-tab");
      assert.is(await ui.page.getByRole("tab", { name: /Advisor|Jev/ }).count(), 0);
    }
    assert.equal(ui.problems, []);
  });

  test("the root package's cards work by keyboard, in Chinese and at 390 px, and bear a second install", async () => {
    const jev = await jevServer();
    const host = installed(await modelServer(), {}, { TYPESAFE_BASE_URL: jev.url }, ["all", "jev"]);
    const ui = await visit(host, { locale: "zh-CN", colorScheme: "dark" });
    await ui.web.set(IS_OLD ? "tripod-advisor" : "dsh-tripod-advisor", { provider: "gone", model: "big" });
    await ui.openPlugins();
    if (!IS_OLD) await (await ui.card("结构化输出工具", "Tripod")).locator("summary").click();
    const named = (name) => ui.page.getByRole("group", { name, exact: true });
    let card = named("结构化输出工具");
    await card.locator("form").waitFor({ state: "attached" });
    await card.locator("summary").focus();
    for (const key of ["Enter", "Tab", "Space", "Tab", "Tab", "Tab", "Tab", "9", "9"]) {
      await ui.page.keyboard.press(key);
    }
    await card.getByText("每轮尝试次数必须是 1 到 20 之间的整数。").waitFor();
    for (const key of ["Backspace", "Enter"]) await ui.page.keyboard.press(key);
    await card.getByText("已保存").waitFor();
    assert.ok(await card.getByRole("switch", { name: "标准模式" }).isChecked());
    assert.is((await (await ui.web.open()).command("/json-schema show")).kind, "success");
    await picture(card, "settings-dark");

    if (IS_OLD) { for (const name of ["顾问", "Jev 决策"]) await named(name).locator("summary").click(); }
    assert.is(await press(named("顾问"), "测试"), "测试失败：模型服务 gone 已不存在，请另选一个。");
    card = named("Jev 决策");
    await field(card, "API 密钥").fill("a-wrong-key");
    assert.match(await press(card, "保存并测试"), /^测试失败：.*密钥/);
    for (const text of await ui.page.locator(".tp-settings").allInnerTexts()) {
      assert.not.match(text, /[a-z]{2} [a-z]{2}/, text);
    }
    await ui.page.setViewportSize({ width: 390, height: 800 });
    await outcome(card).scrollIntoViewIfNeeded();
    const [foot, said] = [await card.locator(".tp-foot").boundingBox(), await outcome(card).boundingBox()];
    assert.ok(said.width >= foot.width - 1 && foot.x + foot.width <= 390, JSON.stringify({ foot, said }));

    await field(card, "API 密钥").fill(JEV_KEY);
    assert.equal(await card.evaluate((element) => element.scrollWidth - element.clientWidth), 0);
    assert.match(await press(card, "保存并测试"), /^测试通过，用时 \d+ 毫秒。$/);
    await look(ui, "narrow-zh");
    await ui.web.set("locale", { preference: "en" });
    await named("Jev").getByText("It works").waitFor();
    await ui.page.emulateMedia({ colorScheme: "light" });
    await look(ui, "narrow-en");
    await ui.page.setViewportSize({ width: 1100, height: 1300 });
    await picture(named("Jev"), "settings");
    assert.is(await ui.page.locator(".tp-settings").count(), 3);
    assert.equal(ui.problems, []);
  });
});
