import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { archiveOf, REGISTERED, signedService } from "../../support/ipollowork.ts";
import { openArchive } from "../../support/ipollowork-archive.ts";
import { JEV_KEY, jevEnv, jevServer } from "../../support/jev-server.ts";
import { modelServer } from "../../support/model-server.ts";
import { IDS, sandbox, until } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

suite("iPolloWork service", (test) => {
  test("every public action runs from its package, with nothing set up", async () => {
    const actions = {
      "jev": ["recommend", "evaluate", "rank", "status", "check-connection"],
      "structured-output": ["structured-output"],
      "advisor": ["ask-advisor"],
    };
    for (const id of IDS) {
      const { manifest } = openArchive(archiveOf(`tripod-${id}`), REGISTERED);
      assert.equal(manifest.resources[0].actions.map(({ id }) => id), actions[id]);
      const service = await signedService(sandbox(), id);
      for (const action of actions[id]) {
        assert.match(
          (await service.call(action)).error ?? "ran",
          /^ran$|^Error \((invalid_arguments|no_key)\)/,
          action,
        );
      }
    }
  });

  test("takes Jev's key from the form or the declared environment", async () => {
    const jev = await jevServer();
    const service = await signedService(sandbox(), "jev");
    assert.match((await service.call("check-connection")).error, /^Error \(no_key\).*credential form/);
    await service.save({ apiKey: JEV_KEY, baseUrl: jev.url, model: "" });
    assert.is((await service.call("check-connection")).model, "jev-1.13.0");
    const fromEnvironment = await signedService(sandbox(), "jev", { environment: jevEnv(jev) });
    assert.is((await fromEnvironment.call("check-connection", {})).ok, true);

    const moved = await jevServer();
    await fromEnvironment.save({ baseUrl: moved.url });
    assert.match(
      (await fromEnvironment.call("check-connection")).error,
      /key_not_confirmed.*set both baseUrl and apiKey in/,
    );
    await fromEnvironment.save({ baseUrl: moved.url, apiKey: JEV_KEY });
    assert.is((await fromEnvironment.call("check-connection")).ok, true);
    assert.is(moved.requests.length, 1);
  });

  test("validates an answer against the schema of the call", async () => {
    const service = await signedService(sandbox(), "structured-output");
    const schema = { type: "object", required: ["a"] };
    assert.match((await service.call("structured-output", { output: {}, schema })).error, /^Error \(invalid_output\)/);
    assert.match((await service.call("structured-output", { output: { a: 1 }, schema })).note, "not enforced");
  });

  test("the advisor asks nobody, reads only a named directory, and stops when the form is saved", async () => {
    const [box, model] = [sandbox(), await modelServer(["Advice", { text: "Half", breakOff: "stall" }])];
    const form = { baseUrl: model.url, model: "big", maxCalls: "5" };
    const service = await signedService(box, "advisor", { form });
    const refused = await service.call("ask-advisor", { question: "Why?" });
    assert.is(refused.status, "review_required");
    assert.match(refused.message, /approvalMode to auto in .*credential form/);

    await service.save({ ...form, approvalMode: "always" });
    box.write("a.txt", "evidence");
    const request = { question: "Why?", evidence: [{ kind: "file", source: "a.txt" }] };
    assert.match(
      (await service.call("ask-advisor", request, { workspaceId: "w" })).error,
      "which folder is the workspace",
    );
    assert.is((await service.call("ask-advisor", request, { directory: box.workspace, sessionId: "s" })).calls_left, 4);

    const stalled = service.call("ask-advisor", { question: "And?" });
    await until(() => model.requests.length === 2);
    await service.save(form);
    assert.is((await stalled).status, "cancelled");
  });

  test("the records outlast an uninstall, with those from before an upgrade", async () => {
    const [box, model] = [sandbox(), await modelServer(["Old advice", "New advice"])];
    const form = { baseUrl: model.url, model: "big", approvalMode: "always" };
    box.settings("advisor", form);
    await box.cli("advisor", ["call", "ask_advisor", '{"question":"Before?"}']);
    // Where release 0.1.0 stored them.
    const lent = join(box.home, ".config/ipollowork/plugin-data/ws_1/tripod-advisor");
    mkdirSync(dirname(lent), { recursive: true });
    renameSync(join(box.home, ".tripod/advisor"), lent);
    assert.match((await box.cli("advisor", ["log"])).stdout, "Before?");

    const service = await signedService(box, "advisor", { form });
    await service.call("ask-advisor", { question: "After?" });
    await service.host.uninstall("tripod-advisor");
    assert.match((await box.cli("advisor", ["log"])).stdout, /^(?=[^]*Before\?)(?=[^]*After\?)[^]*Total: 2 /);
  });

  test("log finds the service's records wherever iPolloWork keeps them, once each", async () => {
    const [box, model] = [sandbox(), await modelServer(["Advice"])];
    const form = { baseUrl: model.url, model: "big", approvalMode: "always" };
    const { request_id } = await (await signedService(box, "advisor", { form })).call("ask-advisor", {
      question: "Why?",
    });
    box.write(".config/ipollowork/plugin-data/.DS_Store", "", box.home);
    const at = (path) => join(box.home, path);
    const places = [
      [".config/ipollowork", {}],
      [".config/ipollowork", { XDG_CONFIG_HOME: at(".config") }],
      [".config/ipollowork", { XDG_CONFIG_HOME: at("only in the terminal") }],
      ["xdg/ipollowork", { XDG_CONFIG_HOME: at("xdg") }],
      ["AppData/Roaming/ipollowork", {}],
      ["roaming/ipollowork", { APPDATA: at("roaming") }],
      ["server", { IPOLLOWORK_SERVER_CONFIG: at("server/server.json") }],
      ["database", { IPOLLOWORK_RUNTIME_DB: at("database/runtime.sqlite") }],
    ];
    let [[current]] = places;
    for (const [place, env] of places) {
      mkdirSync(dirname(at(place)), { recursive: true });
      if (place !== current) renameSync(at(current), at(current = place));
      const { stdout } = await box.cli("advisor", ["log"], { env });
      assert.match(stdout, new RegExp(`${request_id} +ok +always .* Why\\?\\nTotal: 1 consultation,`), place);
    }
    assert.match((await box.cli("advisor", ["log", request_id], { env: places.at(-1)[1] })).stdout, /Advice\n\nAdvice/);
  });
});
