// Over runs of edits, failures and two writers: no key is lost unannounced, and none reaches an address that it was
// not given for. The tests keep their own account of what the user gave each key for.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import fc from "fast-check";
import * as assert from "uvu/assert";
import { changeSetting } from "../../src/cli/change-settings.ts";
import { config } from "../../src/cli/config.ts";
import { standaloneHost } from "../../src/cli/host.ts";
import { editSettingsFile, settingsPath } from "../../src/cli/settings-file.ts";
import { findRoute } from "../../src/plugins/jev/route.ts";
import { PROVIDERS } from "../../src/plugins/jev/settings.ts";
import jev from "../../src/plugins/jev/index.ts";
import { memoryDsh } from "../support/card.ts";
import { onCleanup, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const provider = fc.constantFrom(...Object.keys(PROVIDERS));
const url = fc.constantFrom("https://a.example", "https://a.example/", "https://b.example");
const addressIn = ({ provider = "typesafe", baseUrl }) => (baseUrl || PROVIDERS[provider].baseUrl)?.replace(/\/$/, "");

/** `given` holds "<key> <address>". A key typed while there was no address belongs to the first that it meets. */
async function checkRoute(host, given, sent) {
  const route = await findRoute(host).catch((error) => assert.is(error.code, "not_configured"));
  if (!route?.key || route.obstacle) return;
  const { value } = route.key;
  const pair = `${value} ${route.url.href.replace("/v1/systemone", "")}`;
  if (given.delete(`${value} undefined`)) given.add(pair);
  assert.ok(given.has(pair), `never given: ${pair}`);
  sent.push(pair);
}

suite("keys, whatever the user does", (test) => {
  test("in two tabs of a card", async () => {
    const edit = fc.oneof(
      fc.record({ provider }),
      fc.record({ baseUrl: fc.oneof(url, fc.constant("")) }),
      fc.record({ apiKey: fc.constantFrom("new", "new", null, true) }),
    );
    const turn = fc.record({
      tab: fc.nat(1),
      edits: fc.array(edit, { minLength: 1, maxLength: 4 }),
      failAt: fc.nat(6),
      saves: fc.boolean(),
    });
    const [{ root }, sent, outcomes] = [sandbox(), [], new Set()];
    let count = 0;
    const property = fc.asyncProperty(fc.array(turn, { minLength: 4, maxLength: 10 }), async (turns) => {
      const { state, host, openTab } = memoryDsh(jev, join(root, String(count++)), {
        keys: { OPENROUTER_API_KEY: "theirs" },
        env: { AI_GATEWAY_API_KEY: "exported" },
      });
      const given = new Set([`theirs ${PROVIDERS.openrouter.baseUrl}`, `exported ${PROVIDERS.vercel.baseUrl}`]);
      const keyIn = (variable) => state.keys[`TRIPOD_${variable}`] ?? state.keys[variable] ?? state.env[variable];
      const open = async () => ({ form: await openTab(), seen: structuredClone(state.keys), asked: {} });
      const tabs = [await open(), await open()];
      for (const { tab, edits, failAt, saves } of turns) {
        const { form, seen, asked } = tabs[tab];
        for (const edit of edits) {
          form.type(edit.apiKey === "new" ? { apiKey: `key${count++}` } : edit);
          const { values, typed } = form.draft();
          asked[PROVIDERS[values.provider].variable] = { key: typed.apiKey, address: addressIn(values) };
        }
        if (!saves) continue;
        const before = structuredClone({ keys: state.keys, value: state.section.value });
        const pairs = Object.entries(asked).map((
          [variable, { key }],
        ) => [variable, key === true ? keyIn(variable) : key]);
        const { keyChanges } = form.draft();
        let steps = 0;
        state.beforeStep = async () => {
          // A call may come between any two writes.
          await checkRoute(
            host,
            new Set([...given, ...pairs.map(([name, key]) => `${key} ${asked[name].address}`)]),
            [],
          );
          if (++steps === failAt) throw new Error("refused");
        };
        const outcome = await form.save().catch((error) => assert.match(error.message, /^refused/));
        outcomes.add(outcome);
        if (outcome) {
          for (const [variable, key] of pairs) {
            if (key) given.add(`${key} ${keyChanges.find((change) => change.variable === variable).address}`);
          }
          for (const [name, key] of Object.entries(before.keys).filter(([name, key]) => state.keys[name] !== key)) {
            assert.ok(asked[name.replace("TRIPOD_", "")]?.key !== undefined && seen[name] === key, `lost: ${name}`);
          }
        } else assert.equal({ keys: state.keys, value: state.section.value }, before);
        assert.is(state.keys.OPENROUTER_API_KEY, "theirs");
        await checkRoute(host, given, sent);
        tabs[tab] = await open();
      }
    });
    await fc.assert(property, { seed: 14, numRuns: 100 });
    assert.equal({ outcomes: outcomes.size, enough: sent.length > 50 }, { outcomes: 3, enough: true });
  });

  test("with config, for all harnesses and for one, and with an editor", async () => {
    const env = process.env;
    onCleanup(() => void (process.env = env));
    const home = join(sandbox().root, "tripod");
    process.env = { TRIPOD_HOME: home, HOME: home, OPENROUTER_API_KEY: "exported" };
    const bundle = { path: "jev.mjs" };
    const step = fc.record({
      harness: fc.constantFrom(undefined, undefined, "codex"),
      words: fc.oneof(
        fc.tuple(fc.constant("set"), fc.constant("provider"), provider),
        fc.tuple(fc.constantFrom("set", "edit"), fc.constant("baseUrl"), url),
        fc.tuple(fc.constant("unset"), fc.constantFrom("baseUrl", "provider")),
        fc.tuple(fc.constantFrom("type", "type", "confirm"), fc.constant("apiKey")),
      ),
    });
    const sent = [];
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      rmSync(home, { recursive: true, force: true });
      mkdirSync(home);
      writeFileSync(settingsPath(jev), '{"apiKey": "released"}');
      const given = new Set([`released ${PROVIDERS.typesafe.baseUrl}`, `exported ${PROVIDERS.openrouter.baseUrl}`]);
      const read = () => JSON.parse(readFileSync(settingsPath(jev), "utf8"));
      const keysIn = (file) =>
        [file, file.for?.codex ?? {}].flatMap((one) => [one.apiKey, ...Object.values(one.keptKeys ?? {})]);
      const variableIn = (host) => PROVIDERS[host.settings().provider].variable;
      /** By layer and variable. */
      const typed = { "undefined TYPESAFE_API_KEY": "released" };
      const hosts = { undefined: standaloneHost(jev, bundle), codex: standaloneHost(jev, bundle, "codex") };
      await checkRoute(hosts.undefined, given, sent);
      await config(jev, { bundle, operands: ["set", "provider", "openrouter"], options: {} });
      await checkRoute(hosts.undefined, given, sent);
      for (const [n, { harness, words }] of steps.entries()) {
        const [[action, key, value], before, host] = [words, read(), hosts[harness]];
        let text = "";
        if (action === "edit") writeFileSync(settingsPath(jev), JSON.stringify({ ...before, baseUrl: value }));
        else if (action === "type") {
          const scope = { fields: jev.fields, env: host.env, dataDir: host.dataDir(), harnessId: harness };
          text = String(await editSettingsFile(jev, (file) => changeSetting(scope, file, key, `key${n}`)));
        } else {
          ({ text } = await config(jev, { bundle, operands: words, options: { for: harness } })
            .catch((error) => ({ text: assert.match(error.code, /usage|no_key/) })));
        }
        const address = addressIn(host.settings());
        const variable = variableIn(host);
        const replaced = action === "type" ? typed[`${harness} ${variable}`] : undefined;
        if (action === "type") given.add(`${typed[`${harness} ${variable}`] = `key${n}`} ${address}`);
        if (action === "confirm" && text) {
          given.add(`${typed[`${harness} ${variable}`] ?? typed[`undefined ${variable}`]} ${address}`);
        }
        if (action === "set" && text.includes("OPENROUTER_API_KEY will be sent")) given.add(`exported ${address}`);
        const lost = keysIn(before).filter((key) => key && !keysIn(read()).includes(key));
        assert.equal(lost, replaced ? [replaced] : []);
        if (replaced) assert.match(text, `replaces the key that was stored for ${variable}`);
        for (const host of Object.values(hosts)) await checkRoute(host, given, sent);
      }
    });
    await fc.assert(property, { seed: 14, numRuns: 40 });
    assert.ok(sent.length > 200);
  });
});
