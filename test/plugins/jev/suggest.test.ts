import { mock } from "node:test";
import * as assert from "uvu/assert";
import { guidanceOf } from "../../../src/core/plugin.ts";
import plugin from "../../../src/plugins/jev/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { jevEnv, jevServer } from "../../support/jev-server.ts";
import { listen } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

const CATALOG = [
  { kind: "skill", name: "pdf", description: "Fills zebra forms" },
  { kind: "skill", name: "two\nlines", description: "Draws giraffes" },
  { kind: "tool", name: "grep", description: "Finds zebra forms" },
];

function suggesting(server, settings = { suggest: true }, more = {}) {
  const { host } = inProcess(plugin, {
    settings,
    env: jevEnv(server),
    catalog: () => Promise.resolve(CATALOG),
    ...more,
  });
  return async (prompt) =>
    (await plugin.turns.start(prompt, { ...host, signal: new AbortController().signal })).instruction;
}

suite("Jev before a turn", (test) => {
  test("guidance is there only while it is set up", async () => {
    const has = async (options) => !!await guidanceOf(plugin, inProcess(plugin, options).host);
    assert.equal({
      none: await has({}),
      key: await has({ env: { TYPESAFE_API_KEY: "key" } }),
      othersKey: await has({ settings: { provider: "vercel" }, env: { TYPESAFE_API_KEY: "key" } }),
      noAddress: await has({ settings: { provider: "custom" } }),
      address: await has({ settings: { provider: "custom", baseUrl: "https://own.example" } }),
    }, { none: false, key: true, othersKey: false, noAddress: false, address: true });
  });

  test("names the skills that fit in one line, from a masked prompt, or adds nothing", async () => {
    const jev = await jevServer();
    const suggest = suggesting(jev);
    assert.match(
      await suggest("/tmp/a has zebra forms and giraffes, DB_PASSWORD=Zq81kfW2x"),
      /^[^\n]*: "pdf", "two\\nlines"\.[^\n]*$/,
    );
    assert.not.match(jev.requests[0].text, /Zq81kfW2x|grep/);
    assert.is(await suggest("Bake bread"), undefined);
  });

  test("sends nothing while off, for a command, for a subagent or with faulty settings", async () => {
    const jev = await jevServer();
    const catalog = mock.fn();
    const outcomes = [
      await suggesting(jev, {}, { catalog })("zebra forms"),
      await suggesting(jev, { suggest: true, wrong: 1 })("zebra forms"),
      await suggesting(jev, undefined, { conversation: { isSubagent: true } })("zebra forms"),
      ...await Promise.all(["/review zebra forms", " $pdf zebra", "/a:b", " "].map(suggesting(jev))),
    ];
    assert.equal({ said: outcomes.filter(Boolean), sent: jev.requests.length, read: catalog.mock.callCount() }, {
      said: [],
      sent: 0,
      read: 0,
    });
  });

  test("gives up after 1.5 s on the service or the catalog, and on a failure", async () => {
    const stall = () => new Promise(() => setImmediate(() => mock.timers.tick(1500)));
    const [stalled, refusing] = [await listen(stall), await jevServer({ key: "another" })];
    assert.is(await suggesting(refusing)("zebra forms"), undefined);
    mock.timers.enable({ apis: ["setTimeout"] });
    try {
      assert.is(await suggesting(stalled)("zebra forms"), undefined);
      assert.is(await suggesting(stalled, undefined, { catalog: stall })("zebra forms"), undefined);
    } finally {
      mock.timers.reset();
    }
    assert.is(stalled.requests.length, 1);
  });
});
