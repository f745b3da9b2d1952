// Chromium on real `dsh web`, with the built plugins installed as packages, and the steps that a user takes there.
import { cpSync, existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";
import { dsh } from "./dsh.ts";
import { callTool, toolResults } from "./model-server.ts";
import { builtFile, IDS, onCleanup, sandbox } from "./sandbox.ts";
import { ROOT } from "./setup.mjs";
import { suite } from "./suite.ts";

const CHROMIUM = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const WORDS = {
  "en-US": { go: "Continue", settings: "Settings", plugins: "Plugins", save: "Save", submit: "Submit" },
  "zh-CN": { go: "继续", settings: "设置", plugins: "插件", save: "保存", submit: "提交" },
};

let browser;

export function browserSuite(name, define) {
  if (!CHROMIUM) return console.log(`Skipped "${name}": there is no chromium on the PATH.`);
  suite(name, (test) => {
    test.before(async () => void (browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET })));
    test.after(() => browser.close());
    define(test);
  });
}

/** A DSH home with all three plugins. `configs` gives their rows' settings by id. */
export function installed(model, configs = {}, variables = {}) {
  const box = sandbox(variables);
  const host = dsh(box, model, IDS.map((id) => ({ id: `tripod-${id}`, name: `tripod-${id}`, config: configs[id] })));
  const packages = join(host.home, "profiles/node_modules");
  for (const id of IDS) cpSync(dirname(builtFile(id)), join(packages, `tripod-${id}`), { recursive: true });
  return { ...host, box, model, packages };
}

/** Adds the root package, which holds all three, and returns its rows. */
export function addRootPackage({ packages }) {
  for (const name of ["package.json", ...["all", ...IDS].map((id) => `dist/${id}`)]) {
    cpSync(join(ROOT, name), join(packages, "dsh-tripod", name), { recursive: true });
  }
  const rows = IDS.map((id) => ({ id: `dsh-tripod-${id}`, name: `dsh-tripod/${id}` }));
  return [...rows, { id: "dsh-tripod", name: "dsh-tripod" }];
}

/** Starts DSH and opens it. `problems` collects the page's errors and whatever it asks of another server. */
export async function visit(host, { locale = "en-US", colorScheme = "light" } = {}) {
  const web = await host.web();
  await web.api("workspace.create", { path: host.box.workspace });
  const context = await browser.newContext({
    locale,
    colorScheme,
    viewport: { width: 1100, height: 1300 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
  });
  onCleanup(() => context.close());
  const page = await context.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  await context.route(({ origin }) => origin !== new URL(web.url).origin, (route) => {
    problems.push(route.request().url());
    return route.abort();
  });
  const words = WORDS[locale];
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  // The welcome notice comes once for each home, at a moment of its own.
  await page.addLocatorHandler(page.getByRole("button", { name: words.go, exact: true }), (go) => go.click());
  await page.goto(web.url);

  return {
    web,
    page,
    problems,
    press,
    async openPlugins() {
      await press(words.settings);
      await press(words.plugins);
    },
    /** Opens a settings card, once Settings shows the plugins. */
    async card(title) {
      const card = page.getByRole("group", { name: title, exact: true });
      await card.waitFor();
      if (await card.getAttribute("open") === null) await card.locator("summary").click();
      await card.locator("form").waitFor();
      return card;
    },
    /** Has the model call a tool in a conversation out of sight, and returns the result's text. */
    async call(name, args) {
      host.model.script.push(callTool(name, args));
      await (await web.open()).say("Go on.");
      return toolResults(host.model.to().at(-1)).at(-1);
    },
    /** Saves a card, and returns what it then says. */
    async save(card) {
      await press(words.save, card);
      const status = card.getByRole("status").filter({ hasText: /[^…]$/ });
      return status.innerText();
    },
    /** Answers DSH's question card with one of its options. */
    async choose(option) {
      await page.getByRole("radio", { name: option, exact: true }).click();
      await press(words.submit);
    },
    async send(text) {
      const composer = page.locator("textarea:enabled");
      await composer.fill(text);
      await composer.press("Enter");
    },
    /** The result cards that are no longer running. */
    results: page.locator(".tp-result[aria-busy=false]"),
  };
}

/** Rewrites one of the manual's pictures, but only when asked to. */
export async function picture(locator, name) {
  if (process.env.TRIPOD_SCREENSHOTS) await locator.screenshot({ path: join(ROOT, "docs/images", `${name}.png`) });
}
