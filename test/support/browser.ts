// Chromium on real `dsh web`, with the built plugins installed as packages, and the steps that a user takes there.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { load as loadYaml } from "js-yaml";
import { chromium } from "playwright-core";
import { addPackages } from "./dsh-packages.ts";
import { DSH, dsh, IS_OLD } from "./dsh.ts";
import { onPath } from "./hosts.ts";
import { callTool, toolResults } from "./model-server.ts";
import { IDS, onCleanup, sandbox } from "./sandbox.ts";
import { ROOT } from "../../.ci/setup.mjs";
import { suite } from "./suite.ts";

const CHROMIUM = onPath("chromium");
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
/** A page lives too briefly for optimising its code to pay. */
const THRIFTY = ["--js-flags=--no-opt --no-maglev", "--disable-software-rasterizer"];
const WORDS = {
  "en-US": { go: "Continue", settings: "Settings", plugins: "Plugins", save: "Save", view: "View " },
  "zh-CN": { go: "继续", settings: "设置", plugins: "插件", save: "保存", view: "查看 " },
};

let browser;

export function browserSuite(name, define) {
  suite(name, (test) => {
    const options = { executablePath: CHROMIUM, args: [...QUIET, ...THRIFTY] };
    test.before(async () => void (browser = await chromium.launch(options)));
    test.after(() => browser.close());
    define(test);
  });
}

/** A DSH home with the `packages`, by default each plugin's own. `configs` gives their rows' settings by id. */
export function installed(model, configs = {}, variables = {}, packages = IDS) {
  const box = sandbox(variables);
  const host = dsh(box, model);
  const overrides = Object.entries(configs).map(([id, config]) => ({ id: `tripod-${id}`, config }));
  box.write("profiles/web/cordis.patch.yml", overrides, host.home);
  return { ...host, box, model, packages: addPackages(box, packages) };
}

/** Turns an installed package into a row of the profile's own patch, which loads `name`. */
export function addByHand({ box, home }, id, name = id) {
  const read = (file) => loadYaml(readFileSync(join(home, "profiles/web", file), "utf8"));
  const manifest = read("package.json");
  manifest.dsh.profile.bundles = manifest.dsh.profile.bundles.filter((bundle) => bundle !== id);
  box.write("profiles/web/package.json", manifest, home);
  box.write("profiles/web/cordis.patch.yml", [{ insert: [{ id, name }] }, ...read("cordis.patch.yml")], home);
}

/** Starts DSH and opens it. `problems` collects the page's errors and whatever it asks of another server. */
export async function visit(host, { locale = "en-US", colorScheme = "light" } = {}) {
  const web = await host.web();
  await web.api("addWorkspace", host.box.workspace);
  const context = await browser.newContext({
    locale,
    colorScheme,
    viewport: { width: 1100, height: 1300 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
  });
  onCleanup(() => context.close());
  // DSH 0.2 waits for a network, which a machine with only the loopback lacks.
  await context.addInitScript(() => Object.defineProperty(navigator, "onLine", { value: true }));
  const page = await context.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  await context.route(({ origin }) => origin !== new URL(web.url).origin, (route) => {
    problems.push(route.request().url());
    return route.abort();
  });
  page.setDefaultTimeout(20_000);
  const words = WORDS[locale];
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  // The welcome notice comes once for each home, at a moment of its own.
  await page.addLocatorHandler(page.getByRole("button", { name: words.go, exact: true }), (go) => go.click());
  let sessionId;
  page.on("request", (request) => {
    if (/session.prompt$/.test(request.url())) [, sessionId] = /"sessionId":"(.+?)"/.exec(request.postData());
  });
  await page.goto(web.url);
  const composer = IS_OLD ? page.locator("textarea:enabled") : page.locator("[role=textbox][contenteditable=true]");

  return {
    web,
    page,
    problems,
    press,
    /** Goes to where this DSH has the cards. */
    async openPlugins() {
      if (IS_OLD) await press(words.settings);
      await press(words.plugins);
    },
    /** Opens a settings card. In DSH 0.2 it is on the page of its package, which has the title `inPackage`. */
    async card(title, inPackage = title) {
      if (!IS_OLD) {
        await page.getByRole("navigation").getByRole("button", { name: words.plugins, exact: true }).click();
        const [view, back] = [
          page.getByRole("button", { name: new RegExp(`^${words.view.trim()} ?${inPackage}$`) }),
          page.getByRole("button", { name: /^(Back to plugins|返回插件.*)$/ }),
        ];
        await view.or(back).waitFor();
        if (await back.isVisible()) await back.click();
        await view.click();
      }
      const card = page.getByRole("group", { name: title, exact: true });
      await card.waitFor();
      if (await card.getAttribute("open") === null) await card.locator("summary").click();
      await card.locator("form, [role=alert]").first().waitFor();
      return card;
    },
    async closePlugins() {
      if (IS_OLD) await page.keyboard.press("Escape");
      else await page.getByRole("treeitem", { name: "New Session" }).click();
    },
    /** Opens what DSH 0.2 has folded away of the finished turns. */
    async unfold() {
      for (
        const fold of IS_OLD ? [] : [
          "[data-turn-process]",
          "[data-step-process] > :not([data-step-process-body]) button, [data-step-process] > button",
        ]
      ) {
        await page.locator(fold).evaluateAll((all) =>
          all.forEach((one) => one.ariaExpanded === "false" && one.click())
        );
      }
    },
    composer,
    /** The conversation to which the page last sent a message. */
    sessionId: () => sessionId,
    /** Has the model call a tool in a conversation out of sight, and returns the result's text. */
    async call(name, args) {
      host.model.script.push(callTool(name, args));
      await (await web.open()).say("Go on.");
      return toolResults(host.model.to().at(-1)).at(-1);
    },
    /** Saves a card, and returns what it then says. */
    async save(card) {
      await press(words.save, card);
      const status = card.getByRole("status").filter({ hasText: /[^…]$/ }).filter({ hasNotText: /^(Unsaved|有未)/ });
      return status.innerText();
    },
    async send(text) {
      await composer.fill(text);
      await composer.press("Enter");
    },
    /** The result cards that are no longer running. */
    results: page.locator(".tp-result[aria-busy=false]"),
  };
}

/** For a person to look at: `TRIPOD_LOOK` names a folder. */
export async function look({ page }, name) {
  if (process.env.TRIPOD_LOOK) await page.screenshot({ path: join(process.env.TRIPOD_LOOK, `${name}-${DSH}.png`) });
}

/** Rewrites one of the manual's pictures, but only when asked to. */
export async function picture(locator, name) {
  if (process.env.TRIPOD_SCREENSHOTS && !IS_OLD) {
    await locator.screenshot({ path: join(ROOT, "docs/images", `${name}.png`) });
  }
}
