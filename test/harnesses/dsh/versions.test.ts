// The built plugins against what DSH's source has changed since the newest version that can be run.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { jevServer } from "../../support/jev-server.ts";
import { lastMessage, modelServer } from "../../support/model-server.ts";
import { builtFile, onCleanup, sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

/** Returns a caller of the plugin's tools. `tools` has no `schemas`. */
async function mount(id, row, tools) {
  const { default: entry } = await import(pathToFileURL(builtFile(id)).href);
  const box = sandbox();
  const registered = new Map();
  const services = { dshHomePath: (...segments) => join(box.home, ...segments) };
  const ctx = {
    fiber: {},
    baseUrl: `${pathToFileURL(join(box.home, "profiles/web"))}/`,
    tools: { register: (tool) => registered.set(tool.name, tool), get: (name) => registered.get(name), ...tools },
    get: (name) => services[name],
    inject() {},
    effect: (start) => onCleanup(start()),
    on() {},
  };
  const agent = { id: "agent", ctx, session: { header: { version: 4, cwd: box.workspace } } };
  await entry(ctx, entry.Config["~standard"].validate(row).value);
  return (name, args) =>
    registered.get(name).execute(args, { agent, callId: "call", signal: new AbortController().signal });
}

suite("DSH after 0.2.1", (test) => {
  for (const mark of ["setExecutor", "setRoot"]) {
    test(`a file is read through a batch where tools have ${mark}`, async () => {
      const model = await modelServer([], { big: "Advice." });
      function execute({ calls: [{ type, name, arguments: text }], agent, ...rest }) {
        assert.equal([type, name, agent.id, Object.keys(rest)], ["tool-call", "read", "agent", ["signal"]]);
        const value = { lines: [{ number: 1, text: `In ${JSON.parse(text).file_path}` }], totalLines: 1 };
        return { results: [{ result: { isError: false, value } }] };
      }
      const call = await mount("advisor", { baseUrl: model.url, model: "big", approvalMode: "always" }, {
        [mark]() {},
        execute,
      });
      await call("ask_advisor", { question: "Why?", evidence: [{ kind: "file", source: "retry.ts" }] });
      assert.match(lastMessage(model.requests[0]), "In retry.ts");
    });
  }

  test("the catalog comes from getAll", async () => {
    const jev = await jevServer({ key: "" });
    const getAll = (agent) => agent ? [{ name: "paint", description: "Paints zebra stripes", parameters: {} }] : [];
    const call = await mount("jev", { provider: "custom", baseUrl: jev.url }, { getAll });
    assert.is((await call("jev_recommend", { task: "zebra stripes" })).pick, "paint");
  });
});
