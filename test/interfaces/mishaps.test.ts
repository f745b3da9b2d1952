// The built files when they are stopped, killed, run side by side, or meet a full disk.
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { errorText } from "../../src/lib/errors.ts";
import { writeFiles } from "../../src/lib/generated.ts";
import { withLongLock } from "../../src/lib/long-lock.ts";
import { prune } from "../../src/plugins/advisor/prune.ts";
import { mcpClient } from "../support/json-lines.ts";
import { modelServer } from "../support/model-server.ts";
import { IS_WINDOWS, preloading, testUnless } from "../support/platform.ts";
import { builtFile, sandbox, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const NO_SUCH_PID = 2 ** 30;
const onPosix = (test) => testUnless(test, IS_WINDOWS, "it needs signals and a shell");

suite("being stopped", (test) => {
  onPosix(test)("SIGTERM ends a call with its result, and a closed terminal leaves no preview", async () => {
    const [box, model] = [sandbox(), await modelServer([], { big: { text: "Half", breakOff: "stall" } })];
    const records = join(box.home, ".tripod/advisor/records");
    box.settings("advisor", { baseUrl: model.url, model: "big", approvalMode: "self" });
    const killed = box.write(`${"0".repeat(16)}.txt`, "ann@corp.example", records);
    const previews = () => readdirSync(records).filter((name) => name.endsWith(".txt"));

    const args = ["call", "ask_advisor", '{"question":"Why?","requires_human_approval":false}'];
    const call = box.start(process.execPath, [builtFile("advisor"), ...args]);
    const client = await mcpClient(box, "advisor", { elicit: () => new Promise(() => {}) });
    client.call("ask_advisor", { question: "Why?" }).catch(() => {});
    await until(() => model.requests.length > 0 && client.received.length > 0);
    assert.equal([existsSync(killed), previews().length], [false, 1]);

    const [{ stdout }] = await Promise.all([call.stop("SIGTERM"), client.stop("SIGHUP")]);
    assert.is(JSON.parse(stdout).status, "cancelled");
    assert.equal(previews(), []);
  });

  onPosix(test)("a key that a killed save left in a draft goes with the next save", async () => {
    const box = sandbox();
    const own = box.write(".tripod/jev.json.mine.tmp", "", box.home);
    const dying = `fs.renameSync = (draft) => {
      fs.utimesSync(draft.replace(/json\\..*/, "json.lock"), 1, 1);
      process.kill(process.pid, "SIGKILL");
    };`;
    await box.cli("jev", ["config", "set", "apiKey"], { input: "made-up-key", env: preloading(box, dying) });
    assert.is(readdirSync(dirname(own)).length, 3);
    await box.cli("jev", ["config", "unset", "apiKey"]);
    assert.equal(readdirSync(dirname(own)).sort(), ["jev.json", "jev.json.mine.tmp"]);
  });

  test("prune deletes what killed calls left, and nothing of a call under way", () => {
    const { workspace, write } = sandbox();
    const created = new Date().toISOString();
    const [dead, live] = [NO_SUCH_PID, process.pid].map((pid, n) => {
      const id = String(n).repeat(16);
      const names = [`${id}.json`, `${id}.json.a.tripod-draft`, `${id}.txt`];
      for (const name of names) {
        write(`records/${name}`, { version: 1, created, stage: "deciding", pid, text: "", result: {} });
      }
      return names;
    });
    prune("30", [workspace]);
    assert.equal(readdirSync(join(workspace, "records")).sort(), [dead[0], ...live]);
  });
});

suite("two at once", (test) => {
  test("a long lock waits for a live holder, and not for a dead one", async () => {
    const box = sandbox();
    box.write(`${NO_SUCH_PID}.lock`, "");
    const holder = box.start(process.execPath, ["-e", ""]);
    box.write(`${holder.child.pid}.lock`, "");
    const seen = await withLongLock(box.workspace, () => [holder.child.exitCode, readdirSync(box.workspace)]);
    assert.equal(seen, [0, [`${process.pid}.lock`]]);
    assert.equal(readdirSync(box.workspace), []);
  });

  test("a record that is pruned while log reads it is passed over", async () => {
    const box = sandbox();
    box.write(`.tripod/advisor/records/${"0".repeat(16)}.json`, "", box.home);
    const pruning = `const read = fs.readFileSync;
      fs.readFileSync = (path, ...rest) => (/records/.test(path) && fs.unlinkSync(path), read(path, ...rest));`;
    assert.match((await box.cli("advisor", ["log"], { env: preloading(box, pruning) })).stdout, /^No consultations/);
  });
});

suite("a full disk", (test) => {
  onPosix(test)("output that is cut short fails the command", async () => {
    const box = sandbox();
    const line = 'ulimit -f 1; exec "$@" --help > out';
    const { code, stderr } = await box.run("sh", ["-c", line, "sh", process.execPath, builtFile("jev")]);
    assert.match(stderr, /^Error \(output_unavailable\).*EFBIG.*Free some space/);
    assert.is(code, 1);
  });

  onPosix(test)("run prints its answer although neither stderr nor the output file takes anything", async () => {
    const box = sandbox();
    const answer = JSON.stringify(Array(600).fill(1));
    const events = [
      { type: "thread.started", thread_id: "a" },
      { type: "item.completed", item: { type: "agent_message", text: answer } },
      { type: "turn.completed" },
    ];
    chmodSync(
      box.write("codex", `#!/bin/sh\n${events.map((one) => `echo '${JSON.stringify(one)}'\n`).join("")}`),
      0o755,
    );
    box.write("list.json", { type: "array" });
    const line = 'ulimit -f 1; exec "$@" run list.json --output out -- ./codex exec Go 2> log';
    const { code, stdout } = await box.run("sh", ["-c", line, "sh", process.execPath, builtFile("structured-output")]);
    assert.equal([code, stdout], [1, `${answer}\n`]);
    assert.equal(readdirSync(box.workspace).sort(), ["codex", "list.json", "log"]);
  });

  test("an upgrade that cannot write one file replaces none", () => {
    const box = sandbox();
    const first = box.write("first", "old");
    assert.throws(() => writeFiles(box.workspace, { first: "new", "first/second": "new" }));
    assert.equal([readFileSync(first, "utf8"), readdirSync(box.workspace)], ["old", ["first"]]);
  });

  test("a failure that nothing foresaw still names the next step", () => {
    const error = Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    assert.match(errorText(error), /^Error \(storage_unavailable\): ENOSPC.*Free some space/);
  });
});

suite("too much input", (test) => {
  test("settings that could not be read again are not saved", async () => {
    const box = sandbox();
    const saved = { model: "big", unknown: "a".repeat(65_000) };
    const path = box.settings("advisor", saved);
    const { stderr } = await box.cli("advisor", ["config", "set", "baseUrl", `http://127.0.0.1/${"a".repeat(600)}`]);
    assert.match(stderr, "Nothing was saved");
    assert.equal(JSON.parse(readFileSync(path, "utf8")), saved);
  });
});
