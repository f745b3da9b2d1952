// Writing, deleting, locking and comparing files, with Windows's faults injected into the built files.
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { removeFile, removeTree } from "../../src/lib/files.ts";
import { isInside, isSameFile } from "../../src/lib/same-file.ts";
import { mcpClient } from "../support/json-lines.ts";
import { modelServer } from "../support/model-server.ts";
import { preloading } from "../support/platform.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const IDLE_RM = "fs.rmSync = () => {};";

/** Fails each of these functions whenever `when(path, attempts so far on it)` holds, and skips the pauses between. */
const failing = (names, when) =>
  `Atomics.wait = () => {};
  for (const name of ${JSON.stringify(names)}) {
    const [real, attempts] = [fs[name], {}];
    fs[name] = (path, ...rest) => {
      attempts[path] = (attempts[path] ?? -1) + 1;
      if (String(path).includes(".tripod") && (${when})(path, attempts[path])) {
        throw Object.assign(new Error("EPERM: operation not permitted"), { code: "EPERM" });
      }
      return real(path, ...rest);
    };
  }`;
const HELD_BRIEFLY = failing(
  ["renameSync", "unlinkSync", "openSync"],
  "(path, attempts) => attempts < 2 && !path.endsWith('advisor.json')",
);

/** Folds the case of each name in the workspace, as Windows and macOS do. */
const IGNORING_CASE = `for (const name of ["statSync", "lstatSync", "unlinkSync", "rmSync", "readFileSync"]) {
  const real = fs[name];
  const fold = (path) => typeof path === "string" ? path.replace(/(?<=work space).*/, (end) => end.toLowerCase()) : path;
  fs[name] = (path, ...rest) => real(fold(path), ...rest);
}`;

const settingsIn = (box) => JSON.parse(readFileSync(join(box.home, ".tripod/advisor.json"), "utf8"));
const setMaxCalls = (box, value, env) => box.cli("advisor", ["config", "set", "maxCalls", value], { env });

async function startAdvisor(fault) {
  const [box, model] = [sandbox(), await modelServer([], { big: "Advice." })];
  box.settings("advisor", { baseUrl: model.url, model: "big", maxCalls: 3 });
  const client = await mcpClient(box, "advisor", {
    env: preloading(box, fault),
    elicit: () => ({ action: "accept", content: { decision: "send" } }),
  });
  return {
    model,
    ask: () => client.call("ask_advisor", { question: "Why?" }),
    records: () => readdirSync(join(box.home, ".tripod/advisor/records")),
  };
}

for (
  const [name, fault] of Object.entries({ "rmSync does nothing": IDLE_RM, "files are held briefly": HELD_BRIEFLY })
) {
  suite(`when ${name}`, (test) => {
    test("settings are saved, and no lock stays", async () => {
      const box = sandbox();
      for (const value of ["2", "3"]) {
        assert.is((await setMaxCalls(box, value, preloading(box, fault))).stderr, "");
        assert.equal(readdirSync(join(box.home, ".tripod")), ["advisor.json"]);
      }
      assert.equal(settingsIn(box), { maxCalls: 3 });
    });

    test("the advisor answers, and its preview goes", async () => {
      const { ask, records } = await startAdvisor(fault);
      const { status, calls_left, request_id } = await ask();
      assert.equal({ status, calls_left }, { status: "ok", calls_left: 2 });
      assert.equal(records(), [`${request_id}.json`]);
    });

    test("an earlier answer and an uninstalled copy go", async () => {
      const box = sandbox();
      const output = box.write(".tripod/答案.json", "stale", box.home);
      const copy = box.write(".tripod/tripod/structured-output/dist/a.mjs", "", box.home);
      const env = { ...preloading(box, fault), TRIPOD_OUTPUT: output, CODEX_HOME: join(box.home, ".tripod") };
      await mcpClient(box, "structured-output", { env });
      await box.cli("structured-output", ["uninstall", "codex"], { env });
      assert.equal([output, join(copy, "../..")].filter(existsSync), []);
    });
  });
}

suite("a file that stays held", (test) => {
  test("leaves the settings as they were, and no draft", async () => {
    const box = sandbox();
    box.settings("advisor", { maxCalls: 2 });
    const { stderr } = await setMaxCalls(box, "3", preloading(box, failing(["renameSync"], "() => true")));
    assert.match(stderr, /^Error \(storage_unavailable\).*was not changed: EPERM/);
    assert.equal(settingsIn(box), { maxCalls: 2 });
    assert.equal(readdirSync(join(box.home, ".tripod")), ["advisor.json"]);
  });

  test("costs the advisor no call when it is the record", async () => {
    const { ask, model } = await startAdvisor(failing(["renameSync"], "(path) => path.includes('.json.')"));
    const { status, calls_left } = await ask();
    assert.equal({ status, calls_left }, { status: "storage_unavailable", calls_left: 3 });
    assert.equal(model.requests, []);
  });

  test("undoes no approval when it is the preview, and no change when it is the lock", async () => {
    const [box, fault] = [sandbox(), failing(["unlinkSync"], "() => true")];
    const [{ code }, { status }] = await Promise.all([
      setMaxCalls(box, "3", preloading(box, fault)),
      (await startAdvisor(fault)).ask(),
    ]);
    assert.equal({ code, status, ...settingsIn(box) }, { code: 0, status: "ok", maxCalls: 3 });
  });
});

suite("the settings' lock", (test) => {
  test("is taken over from a dead process", async () => {
    const box = sandbox();
    utimesSync(box.write(".tripod/advisor.json.lock", "", box.home), 1, 1);
    await setMaxCalls(box, "3");
    assert.equal(settingsIn(box), { maxCalls: 3 });
  });

  test("is not waited for without end", async () => {
    const box = sandbox();
    const lock = box.write(".tripod/advisor.json.lock", "", box.home);
    // The lock never ages, as if others kept taking it, and the wait's clock runs fast.
    const clocks = `Date.now = () => ${Date.now()}; let now = 0; process.uptime = () => now += 1;`;
    const { code, stderr } = await setMaxCalls(box, "3", preloading(box, clocks));
    assert.match(stderr, `${lock} stays locked`);
    assert.is(code, 1);
    assert.equal(readdirSync(join(box.home, ".tripod")), ["advisor.json.lock"]);
  });
});

suite("deleting", (test) => {
  test("takes links away, even broken ones, and leaves what they lead to", () => {
    const box = sandbox();
    const kept = box.write("kept/a.txt", "kept");
    box.write("用户/deep/b.txt", "");
    mkdirSync(join(box.workspace, "gone"));
    for (const [link, target] of [["用户/link", "kept"], ["broken", "gone"]]) {
      symlinkSync(join(box.workspace, target), join(box.workspace, link), "junction");
    }
    for (const name of ["gone", "broken", "用户", "absent", "kept/a.txt/below"]) removeTree(join(box.workspace, name));
    removeFile(join(box.workspace, "absent"));
    assert.equal(readdirSync(box.workspace), ["kept"]);
    assert.is(readFileSync(kept, "utf8"), "kept");
  });
});

suite("one file under two names", (test) => {
  test("is known through links, and a new path by the folder that would hold it", () => {
    const box = sandbox();
    const [file, twin] = [box.write("in/a.txt", "same"), box.write("in 2/a.txt", "same")];
    const at = (name) => join(box.workspace, name);
    symlinkSync(at("in"), at("alias"), "junction");
    symlinkSync(at("in 2"), at("in/exit"), "junction");
    linkSync(file, at("hard.txt"));
    const same = [at("alias/a.txt"), at("hard.txt")];
    assert.equal([...same, twin, at("absent")].filter((path) => isSameFile(file, path)), same);
    const inside = ["in", "alias/a.txt", "alias/new/deep.txt"];
    const outside = [".", "in 2/a.txt", "in/exit/a.txt", "in/exit/new.txt", "hard.txt"];
    assert.equal([...inside, ...outside].filter((name) => isInside(at("in"), at(name))), inside);
  });

  test("is not deleted as the output when it is the schema", async () => {
    const box = sandbox();
    const schema = box.write("schema.json", { type: "object" });
    symlinkSync(box.workspace, join(box.root, "alias"), "junction");
    for (const TRIPOD_OUTPUT of ["Schema.json", "../alias/schema.json"]) {
      const env = { ...preloading(box, IGNORING_CASE), TRIPOD_SCHEMA: "schema.json", TRIPOD_OUTPUT };
      const { stderr } = await box.cli("structured-output", ["call", "StructuredOutput", '{"output":{}}'], { env });
      assert.match(stderr, "it is the schema's own file");
      assert.ok(existsSync(schema));
    }
  });
});
