// What saving a form does to DSH's settings and keys.
import * as assert from "uvu/assert";
import { draftOf } from "../../../src/harnesses/dsh/cards/draft.ts";
import advisor from "../../../src/plugins/advisor/index.ts";
import jev from "../../../src/plugins/jev/index.ts";
import { memoryDsh } from "../../support/card.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const [A, B] = ["https://a.example", "https://b.example"];
const memory = (state, plugin = jev) => memoryDsh(plugin, sandbox().root, state);
const keyOf = (host) => host.secret("apiKey").then((key) => key?.value, ({ code }) => code);

suite("saving a card", (test) => {
  test("DSH's own key is never removed or replaced, and follows no address unconfirmed", async () => {
    const { state, host, submit } = memory({ keys: { OPENROUTER_API_KEY: "theirs" } });
    await submit({ provider: "openrouter", baseUrl: A });
    assert.is(await keyOf(host), "key_not_confirmed");
    await submit({ apiKey: true });
    assert.is(await keyOf(host), "theirs");
    await submit({ apiKey: null });
    await submit({ apiKey: " ours " });
    assert.is(await keyOf(host), "ours");
    await submit({ apiKey: null });
    assert.equal(state.keys, { OPENROUTER_API_KEY: "theirs" });
  });

  test("looking at another provider, or adding a slash, changes nothing", async () => {
    const { host, openTab, submit } = memory({ value: { baseUrl: A }, keys: { TYPESAFE_API_KEY: "one" } });
    const tab = (await openTab()).type({ provider: "vercel" });
    assert.equal(tab.draft().changes, { provider: "vercel", baseUrl: undefined });
    assert.equal(tab.type({ provider: "custom" }).draft().changes, { provider: "custom" });
    const { changes, keyChanges } = tab.type({ provider: "typesafe" }).draft();
    assert.equal({ changes, keyChanges }, { changes: {}, keyChanges: [] });
    await submit({ baseUrl: `${A}/` });
    assert.is(await keyOf(host), "one");
  });

  test("a key typed or marked for removal stays with its provider, and a confirmation with its address", async () => {
    const { state, openTab, submit } = memory();
    await submit({ apiKey: "one" });
    const tab = (await openTab()).type({ baseUrl: A, apiKey: true }).type({ baseUrl: B });
    assert.equal(tab.draft().keyChanges, []);
    await tab.type({ apiKey: null, provider: "vercel" }).type({ apiKey: "two", provider: "openrouter" }).save();
    assert.equal(state.keys, { AI_GATEWAY_API_KEY: "two" });
  });

  test("of two tabs that save a key at once, the second is told", async () => {
    const { state, openTab } = memory();
    const tabs = [(await openTab()).type({ apiKey: "one" }), (await openTab()).type({ apiKey: "two" })];
    assert.equal(await Promise.all(tabs.map((tab) => tab.save())), [true, false]);
    assert.equal(state.keys, { TYPESAFE_API_KEY: "one" });
  });

  test("of two processes that save at once, each late to read the other's write, the second is told", async () => {
    const race = async (one, other) => {
      const { root } = sandbox();
      const processes = [memoryDsh(jev, root), memoryDsh(jev, root)];
      for (const [n, { state }] of processes.entries()) {
        const watcher = processes[1 - n].state;
        state.beforeStep = () =>
          void setTimeout(() => {
            watcher.section = state.section;
            Object.assign(watcher.keys, state.keys);
          }, 100);
      }
      const tabs = [(await processes[0].openTab()).type(one), (await processes[1].openTab()).type(other)];
      const saved = await Promise.all(tabs.map((tab) => tab.save()));
      return { saved, keys: processes[1].state.keys, value: processes[1].state.section.value };
    };
    assert.equal(
      await Promise.all([race({ apiKey: "one" }, { apiKey: "two" }), race({ model: "a" }, { model: "b" })]),
      [
        { saved: [true, false], keys: { TYPESAFE_API_KEY: "one" }, value: {} },
        { saved: [true, false], keys: {}, value: { model: "a" } },
      ],
    );
  });

  test("a write that DSH accepts but overrides fails, and stores no key", async () => {
    const { state, dsh, submit } = memory();
    dsh.write = (section) => Promise.resolve(section);
    assert.match(await submit({ baseUrl: A, apiKey: "one" }).catch(String), "overrides Base URL");
    assert.equal(state.keys, {});
  });

  test("a mode that is picked again reaches the plugin, and is never emptied on the way", async () => {
    const chosen = [];
    const plugin = { ...advisor, onSettingChosen: (key) => chosen.push(key) };
    const { state, submit } = memory({ value: { approvalMode: "self" } }, plugin);
    assert.is(await submit({ approvalMode: "self" }), true);
    assert.equal({ chosen, writes: state.section.revision }, { chosen: ["approvalMode"], writes: 0 });
  });

  test("without a card, a variable confirms a key for a new address", async () => {
    const { state, host } = memory({ value: { provider: "custom", baseUrl: A }, env: { JEV_CUSTOM_API_KEY: "one" } });
    assert.is(await keyOf(host), "one");
    state.section.value.baseUrl = B;
    const [, name, value] = (await host.secret("apiKey").catch(String)).match(/put (\w+)=(\S+) in .*\.env/);
    state.env[name] = value;
    assert.is(await keyOf(host), "one");
  });

  test("an invalid setting, variable or name is reported by its label, and stops the test", async () => {
    const { dsh } = memory({ value: { provider: "typesafe", model: 7, modle: "x" }, env: { TYPESAFE_BASE_URL: "no" } });
    const faults = (await dsh.ask(jev, "report")).lines.filter(({ level }) => level === "fault");
    assert.match(
      faults.map(({ text }) => text.zh).join("\n"),
      /^模型必须是.*\n“modle”不是设置项.*\n环境变量 TYPESAFE_BASE_URL 必须是/,
    );
    assert.match(await dsh.ask(jev, "test").catch(String), "Model must be one line");
  });

  test("a hidden field is not saved, unless its saved value is faulty", () => {
    const draft = (value, edits) => draftOf(advisor.fields, { section: { value }, keys: {}, variables: {} }, edits);
    assert.equal(draft({}, { reviewerModel: "small", maxCalls: " 3 " }).changes, { maxCalls: 3 });
    assert.equal(draft({ reviewFallback: "never" }, {}).faulty, ["reviewFallback"]);
    assert.equal(draft({ reviewFallback: "never" }, { reviewFallback: "ask" }).changes, { reviewFallback: "ask" });
  });
});
