// The built plugins against a stand-in for the server side of DSH 0.1.7 to 0.2.x, shaped after its source.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { modelServer } from "../support/model-server.ts";
import { builtFile, onCleanup, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const WRITE_VOLATILE = Symbol.for("cosmokit.volatile.write");
const text = (text) => [{ type: "text", text }];

async function mount(id, row, { tools: moreTools, services: moreServices } = {}) {
  const { default: entry } = await import(pathToFileURL(builtFile(id)).href);
  const box = sandbox();
  const [registered, listeners, commands, log, steered] = [new Map(), new Map(), new Map(), [], []];
  const add = (map) => (item) => (map.set(item.name, item), () => map.delete(item.name));
  const services = {
    // No `register`.
    settings: { describe: () => [] },
    dshHomePath: (...segments) => join(box.home, ...segments),
    commands: { register: add(commands) },
    agentPresets: { composedPreset: () => "ptc" },
    ...moreServices,
  };
  const ctx = {
    fiber: {},
    tools: { register: add(registered), guard: () => () => {}, ...moreTools },
    get: (name) => services[name],
    inject: (names, use) => names.every((name) => name in services) && use({ ...ctx, ...services }),
    effect: (start) => onCleanup(start()),
    on: (name, listener) => listeners.set(name, listener),
  };
  // No `events`.
  const session = { header: { cwd: box.workspace }, snapshotEvents: () => log };
  const agent = { id: "agent", ctx, session, steer: (message) => steered.push(message) };
  const { value: config } = entry.Config["~standard"].validate(row);
  await entry(ctx, config);
  const emit = (name, ...args) => listeners.get(name)?.(...args);
  let calls = 0;
  return {
    entry,
    box,
    agent,
    log,
    steered,
    commands,
    registered,
    emit,
    /** As the loader applies a card's save: in place, with no new mount. */
    save(changes) {
      for (const [key, value] of Object.entries(changes)) config[key][WRITE_VOLATILE](value);
      emit("settings/document-updated", `tripod-${id}`, 1);
    },
    call: (name, args) =>
      registered.get(name).execute(args, { agent, callId: `call${calls++}`, signal: new AbortController().signal }),
  };
}

async function advisor(options) {
  const model = await modelServer([], { big: "Advice." });
  const row = { baseUrl: model.url, model: "big", approvalMode: "always" };
  const dsh = await mount("advisor", row, options);
  async function sent(evidence) {
    assert.is((await dsh.call("ask_advisor", { question: "Why?", evidence })).status, "ok");
    return model.requests.at(-1).body.messages.at(-1).content;
  }
  return { ...dsh, sent };
}

suite("newer DSH", (test) => {
  test("every setting but the key is a volatile field of the row, read live", async () => {
    const dsh = await mount("jev", { provider: "custom", baseUrl: "http://127.0.0.1:1" });
    const volatile = Object.entries(dsh.entry.Config.dict).filter(([, { meta }]) => meta.volatile);
    assert.equal(volatile.map(([key]) => key), ["provider", "model", "baseUrl"]);
    assert.is((await dsh.call("jev_status", {})).model, "jev-latest");
    dsh.save({ model: "jev-1.13.0" });
    assert.is((await dsh.call("jev_status", {})).model, "jev-1.13.0");
  });

  test("the plugin hears of a save through settings/document-updated", async () => {
    const dsh = await advisor();
    dsh.save({ approvalMode: "self" });
    assert.is(JSON.parse(readFileSync(join(dsh.box.home, "tripod/advisor/pin.json"), "utf8")).mode, "self");
  });

  test("earlier results come from unwrapped tool messages and tool/ptc-dispatch", async () => {
    const dsh = await advisor();
    const message = { role: "tool", source: { kind: "tool", callId: "direct" }, content: text("3 tests failed") };
    dsh.log.push(
      { type: "tool/result", data: { message } },
      { type: "tool/ptc-dispatch", data: { subCallId: "run:ptc:1", content: text("exit code 7") } },
    );
    const sent = await dsh.sent(["direct", "run:ptc:1"].map((source) => ({ kind: "tool_result", source })));
    assert.match(sent, /3 tests failed.*exit code 7/s);
  });

  test("a file is read through a batch where tools have an executor", async () => {
    const batches = [];
    const value = { lines: [{ number: 1, text: "const retries = 3;" }], totalLines: 1 };
    function execute(batch) {
      batches.push(batch);
      return { results: batch.calls.map(({ id }) => ({ callId: id, result: { isError: false, value } })) };
    }
    const dsh = await advisor({ tools: { setExecutor() {}, execute } });
    dsh.box.write("retry.ts", "");
    assert.match(await dsh.sent([{ kind: "file", source: "retry.ts" }]), "const retries = 3;");
    const [{ calls: [call], agent }] = batches;
    assert.equal([call.type, call.name], ["tool-call", "read"]);
    assert.match(JSON.parse(call.arguments).file_path, /retry\.ts$/);
    assert.is(agent, dsh.agent);
  });

  test("a request to DSH's model names its source and carries no session id", async () => {
    const requests = [];
    async function* stream(request) {
      requests.push(request);
      yield* [{ type: "text-delta", text: "Advice." }, { type: "finish", reason: { kind: "stop" } }];
    }
    const llm = {
      listProviders: () => [{ id: "own" }],
      listConfigurableProviders: () => [],
      prepareCall: (config) => ({ config, stream }),
    };
    const dsh = await mount("advisor", { provider: "own", model: "big", approvalMode: "always" }, {
      services: { llm },
    });
    assert.is((await dsh.call("ask_advisor", { question: "Why?" })).text, "Advice.");
    assert.not.ok("sessionId" in requests[0]);
    assert.equal(requests[0].messages[0].source, { kind: "plugin:tripod-advisor" });
  });

  test("a schema comes back from snapshotEvents in the ptc preset, and a reminder names its source", async () => {
    const dsh = await mount("structured-output", { presets: ["ptc"] });
    const { agent } = dsh;
    dsh.emit("agent/created", { agent });
    dsh.commands.get("json-schema").handler({ commandId: "c1", rawInput: '{"type":"object","required":["a"]}' });
    dsh.log.push(
      { type: "command/run", data: { commandId: "c1", name: "json-schema" } },
      { type: "command/done", data: { commandId: "c1", kind: "success" } },
    );
    dsh.emit("agent/disposed", { agent });
    assert.not.ok(dsh.registered.has("StructuredOutput"));
    dsh.emit("agent/created", { agent });
    assert.ok(dsh.registered.has("StructuredOutput"));

    dsh.emit("agent/pre-step", { agent, step: 1, messages: [] }, () => {});
    dsh.emit("agent/turn-stopping", { agent });
    assert.equal(dsh.steered.map(({ source }) => source), [{ kind: "plugin:tripod-structured-output" }]);
  });
});
