// The settings cards in Chromium, against real `dsh web`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { browserSuite, installed, picture, visit } from "../support/browser.ts";
import { IS_OLD } from "../support/dsh.ts";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { modelServer } from "../support/model-server.ts";

const field = (card, name) => card.getByLabel(name, { exact: true });

browserSuite("DSH's settings cards", (test) => {
  test("each card's save takes effect, calls no model and survives a restart", async () => {
    const [jev, model] = [await jevServer(), await modelServer([], { "typed-id": "Pin the clock." })];
    const host = installed(model);
    let ui = await visit(host);
    await ui.openPlugins();

    let card = await ui.card("Jev");
    assert.match(await card.innerText(), "No key");
    await field(card, "Model").fill("jev-1.13.0");
    await field(card, "Base URL").fill(jev.url);
    await field(card, "API key").fill(JEV_KEY);
    assert.is(await ui.save(card), "Saved");
    assert.is(await field(card, "API key").inputValue(), "");

    card = await ui.card("Structured output");
    assert.equal(await card.locator("fieldset label").allInnerTexts(), [
      "Standard mode",
      "PTC mode",
      "Minimal mode",
      "Creator mode",
    ]);
    await card.getByRole("switch", { name: "Standard mode" }).check();
    await field(card, "Attempts per turn").fill("2");
    assert.is(await ui.save(card), "Saved");

    card = await ui.card("Advisor");
    await field(card, "Service").selectOption({ label: "DeepSeek" });
    assert.ok(await card.locator("datalist option").count() > 0);
    await field(card, "Model").fill("typed-id");
    assert.is(await field(card, "Reviewer's model").count(), 0);
    await card.getByRole("radio", { name: /reviewer model.*One extra call/ }).check();
    await field(card, "Reviewer's model").waitFor();
    await card.getByRole("radio", { name: /Always send/ }).check();
    assert.is(await ui.save(card), "Saved");
    assert.equal([model.requests.length, jev.requests.length], [0, 0]);

    for (const restart of [true, false]) {
      assert.match(await ui.call("jev_check_connection"), '"ok":true');
      assert.is(jev.requests.at(-1).body.model, "jev-1.13.0");
      assert.match(await ui.call("ask_advisor", { question: "Why?" }), "Pin the clock.");
      const chat = await ui.web.open("standard");
      await chat.command('/json-schema {"type":"object"}');
      assert.match(JSON.stringify(await chat.say("Go.")), "in 2 attempts");
      assert.is(await (await ui.web.open("minimal")).command("/json-schema show"), undefined);
      assert.equal(ui.problems, []);
      if (!restart) break;
      await ui.page.close();
      await ui.web.stop();
      ui = await visit(host);
    }
    await ui.openPlugins();
    card = await ui.card("Jev");
    assert.match(await card.innerText(), "Key is set");
    assert.is(await field(card, "Base URL").inputValue(), jev.url);
    assert.not.match(await ui.page.content(), JEV_KEY);
    assert.not.match(
      readFileSync(join(host.home, IS_OLD ? "settings.yaml" : "profiles/web/cordis.patch.yml"), "utf8"),
      JEV_KEY,
    );
  });

  test("an invalid, stale or refused save is reported, and a key does not follow a new address", async () => {
    const [first, second] = [await jevServer(), await jevServer()];
    const host = installed(await modelServer(), { jev: { provider: "custom", baseUrl: first.url } });
    const ui = await visit(host);
    await ui.web.api("storeKey", "OPENROUTER_API_KEY", "dsh-own-key");
    const saved = () => ui.web.settings("tripod-jev");
    await ui.openPlugins();
    const card = await ui.card("Jev");

    await field(card, "Base URL").fill("ftp://127.0.0.1");
    await card.getByText("Base URL must be an http(s) URL").waitFor();
    assert.is(await field(card, "Base URL").getAttribute("aria-invalid"), "true");
    assert.ok(await card.getByRole("button", { name: "Save" }).isDisabled());
    await field(card, "Base URL").press("Enter");
    await ui.press("Discard", card);
    assert.is((await saved()).value.baseUrl, first.url);

    await field(card, "API key").fill(JEV_KEY);
    await ui.web.set("tripod-jev", { model: "jev" });
    assert.match(await ui.save(card), "Not saved: the settings changed elsewhere");
    assert.is(await field(card, "Model").inputValue(), "jev");
    assert.match(await card.innerText(), "No key");
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("jev_check_connection"), '"ok":true');

    await field(card, "Model").fill("jev-preview");
    await ui.page.route(
      /api.settings.mutate$/,
      (route) => route.continue({ postData: route.request().postData().replace("tripod-jev", "nobody") }),
      { times: 1 },
    );
    assert.match(await ui.save(card), /^Saving failed: .*nobody/);
    assert.is(await field(card, "Model").inputValue(), "jev-preview");

    await field(card, "Base URL").fill(second.url);
    await card.getByText(`JEV_CUSTOM_API_KEY was given for ${first.url}`).waitFor();
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("jev_check_connection"), /key_not_confirmed.*confirm or replace the key in .*Jev/);
    assert.is(second.requests.length, 0);
    await ui.press("Confirm", card);
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("jev_check_connection"), '"ok":true');

    await field(card, "Model").fill("mine");
    await ui.press("Remove", card);
    await card.getByText("Saving removes the stored JEV_CUSTOM_API_KEY.").waitFor();
    await ui.web.set("tripod-jev", { model: "theirs" });
    assert.match(await ui.save(card), "Not saved");
    await card.getByText("Saved elsewhere: theirs").waitFor();
    assert.is(await ui.save(card), "Saved");
    assert.match(await card.innerText(), "No key");

    // The row's own address must not show through for the next provider.
    await field(card, "Provider").selectOption("openrouter");
    assert.is(await ui.save(card), "Saved");
    assert.is((await saved()).value.baseUrl ?? "", "");

    // A key that the card did not store cannot be removed there, and outlives one typed over it.
    assert.is(await card.getByRole("button", { name: "Remove" }).count(), 0);
    await field(card, "API key").fill(JEV_KEY);
    assert.is(await ui.save(card), "Saved");
    assert.match(await ui.call("jev_status"), "TRIPOD_OPENROUTER_API_KEY");
    assert.match(readFileSync(join(host.home, ".credentials.yaml"), "utf8"), "dsh-own-key");
    assert.equal(ui.problems, []);
  });

  test("choosing an automatic mode again allows a new endpoint", async () => {
    const [model, moved] = [await modelServer([], { big: "Here." }), await modelServer([], { big: "There." })];
    const advisor = { baseUrl: model.url, model: "big", approvalMode: "always", reviewFallback: "skip" };
    const ui = await visit(installed(model, { advisor }));
    const ask = () => ui.call("ask_advisor", { question: "Why?" });
    assert.match(await ask(), "Here.");
    await ui.web.set("tripod-advisor", { baseUrl: moved.url });
    assert.match(
      await ask(),
      IS_OLD ? /review_required.*in Settings → Plugins → Advisor/ : /review_required.*sidebar's Plugins → Advisor/,
    );

    await ui.openPlugins();
    const card = await ui.card("Advisor");
    await card.getByRole("radio", { name: /Always send/ }).click();
    assert.is(await ui.save(card), "Saved");
    assert.match(await ask(), "There.");
  });

  test("the root package's cards work by keyboard, follow the language, and bear a second install", async () => {
    const host = installed(await modelServer(), {}, {}, ["all", "jev"]);
    const ui = await visit(host, { locale: "zh-CN", colorScheme: "dark" });
    await ui.openPlugins();
    if (!IS_OLD) await (await ui.card("结构化输出工具", "Tripod")).locator("summary").click();
    const card = ui.page.getByRole("group", { name: "结构化输出工具", exact: true });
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

    await ui.web.set("locale", { preference: "en" });
    await ui.page.getByRole("switch", { name: "Standard mode" }).waitFor();
    await ui.page.emulateMedia({ colorScheme: "light" });
    await picture(ui.page.getByRole("group", { name: "Jev", exact: true }), "settings");
    assert.is(await ui.page.locator(".tp-settings").count(), 3);
    assert.equal(ui.problems, []);
  });
});
