import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { config } from "../../src/cli/config.ts";
import jev from "../../src/plugins/jev/index.ts";
import { onCleanup, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const KEY = "stand-in-key-0123456789";
const pathOf = (box, id) => join(box.home, ".tripod", `${id}.json`);
const statusOf = async (box, env) => JSON.parse((await box.cli("jev", ["call", "jev_status"], { env })).stdout);
const stored = (box, id) => JSON.parse(readFileSync(pathOf(box, id), "utf8"));

suite("command line", (test) => {
  test("exits 0 for success, 1 for a failure and 2 for wrong usage", async () => {
    const box = sandbox();
    const codeOf = async (...args) => (await box.cli("jev", args)).code;
    assert.equal(await Promise.all([codeOf("--help"), codeOf("call", "jev_status")]), [0, 0]);
    assert.equal(await Promise.all([codeOf("call", "jev_check_connection"), codeOf("call", "jev_evaluate", "{oops")]), [
      1,
      1,
    ]);
    const wrong = [[], ["nope"], ["call"], ["call", "nope"], ["mcp", "--nope"], ["config", "set", "nope", "1"]];
    assert.equal(await Promise.all(wrong.map((args) => codeOf(...args))), wrong.map(() => 2));
  });

  test("a key comes from stdin, is stored privately and is never printed", async () => {
    const box = sandbox();
    const refused = await box.cli("jev", ["config", "set", "apiKey", KEY]);
    assert.is(refused.code, 2);
    const saved = await box.cli("jev", ["config", "set", "apiKey"], { input: ` ${KEY}\r\n` });
    assert.is(stored(box, "jev").apiKey, KEY);
    if (process.platform !== "win32") assert.is(statSync(pathOf(box, "jev")).mode & 0o777, 0o600);
    const [shown, status] = await Promise.all([box.cli("jev", ["config"]), box.cli("jev", ["call", "jev_status"])]);
    assert.match(shown.stdout, /apiKey +\(set\)[^]*Optional for a self-hosted server/);
    assert.not.match(shown.stdout + saved.stdout, "DSH");
    mkdirSync(join(box.home, ".dsh"));
    const got = await box.cli("jev", ["config", "get", "apiKey"]);
    assert.is(got.stdout, "(set)\n");
    assert.match((await box.cli("jev", ["config"])).stdout, "DSH does not read");
    assert.match(JSON.parse(status.stdout).key.source, /settings file/);
    assert.not.match(JSON.stringify([refused, saved, shown, status]), KEY);
  });

  test("a key of 0.1.0 is kept from a new address until the named step confirms it, and stays with its provider", async () => {
    const box = sandbox();
    box.settings("jev", { apiKey: KEY });
    const moved = await box.cli("jev", ["config", "set", "baseUrl", "https://a.example"]);
    assert.match(
      moved.stdout,
      /TYPESAFE_API_KEY will be sent to https:..a.example\.\n.*was given for https:..api.typesafe/,
    );
    const { configured, note } = await statusOf(box, { TYPESAFE_API_KEY: "${TYPESAFE_API_KEY}" });
    assert.is(configured, false);
    await box.cli("jev", note.match(/config confirm [^`]+/)[0].split(" "));
    assert.is((await statusOf(box)).configured, true);

    assert.match(
      (await box.cli("jev", ["config", "set", "provider", "OpenRouter"])).stdout,
      /Dropped baseUrl[^]*is kept/,
    );
    const { endpoint, key } = await statusOf(box);
    assert.equal({ endpoint, key }, { endpoint: "https://openrouter.ai/api/v1/systemone", key: { set: false } });
    assert.is(stored(box, "jev").apiKey, KEY);
  });

  test("a key that is being typed does not overwrite one stored meanwhile", async () => {
    const box = sandbox();
    const [env, stdin] = [process.env, Object.getOwnPropertyDescriptor(process, "stdin")];
    onCleanup(() => void Object.defineProperty(Object.assign(process, { env }), "stdin", stdin));
    process.env = { TRIPOD_HOME: join(box.home, ".tripod") };
    function* typing() {
      box.settings("jev", { apiKey: "other" });
      yield new TextEncoder().encode(KEY);
    }
    Object.defineProperty(process, "stdin", { value: typing(), configurable: true });
    const failure = await config(jev, { operands: ["set", "apiKey"], options: {} }).catch(String);
    assert.match(failure, "Another process has just changed apiKey");
    assert.equal(stored(box, "jev"), { apiKey: "other" });
  });

  test("get gives one harness's value, else the shared one, else the variable's", async () => {
    const box = sandbox({ TYPESAFE_DEFAULT_MODEL: "exported" });
    const run = (...words) => box.cli("jev", ["config", ...words]);
    const get = async (...words) => (await run("get", ...words)).stdout.trim();
    await run("set", "model", "own", "--for", "codex");
    const [shared, own, unset, unknown] = await Promise.all([
      get("model"),
      get("model", "--for", "codex"),
      run("get", "baseUrl"),
      run("set", "model", "x", "--for", "dsh"),
    ]);
    assert.equal({ shared, own, unset: unset.code, unknown: unknown.code }, {
      shared: "exported",
      own: "own",
      unset: 1,
      unknown: 2,
    });
    assert.match((await run("set", "model", "all")).stdout, "codex keeps its own model");
    await run("unset", "model", "--for", "codex");
    assert.equal(stored(box, "jev"), { model: "all" });
  });

  test("an invalid value is explained and not saved", async () => {
    const box = sandbox();
    const { code, stderr } = await box.cli("advisor", ["config", "set", "maxCalls", "0"]);
    assert.equal([code, readdirSync(box.home)], [1, []]);
    assert.match(stderr, "maxCalls must be a whole number from 1 to 100");
  });

  test("a settings file as Windows and people save it reads like a clean one", async () => {
    const box = sandbox();
    box.settings("advisor", { maxCalls: 3, enabled: false, approvalMode: "auto" });
    const clean = await box.cli("advisor", ["config"]);
    box.settings(
      "advisor",
      '\uFEFF{\r\n\t"maxCalls": "3",\r\n "enabled": "False", "approvalMode": " Auto ", "model": null }\r\n\r\n',
    );
    assert.equal(await box.cli("advisor", ["config"]), clean);
  });

  test("a file that cannot be read is reported, never quoted and never overwritten", async () => {
    const box = sandbox();
    const broken = `{"apiKey": ${KEY}`;
    box.settings("jev", broken);
    for (
      const args of [["config"], ["config", "set", "model", "x"], ["config", "unset", "apiKey"], ["call", "jev_status"]]
    ) {
      const { code, stderr } = await box.cli("jev", args);
      assert.is(code, 1);
      assert.match(stderr, /^Error \(invalid_settings\): .*jev\.json cannot be read/);
      assert.not.match(stderr, "stand-in");
    }
    assert.is(readFileSync(pathOf(box, "jev"), "utf8"), broken);
  });

  test("a misspelled setting is named, and can be unset", async () => {
    const box = sandbox();
    box.settings("advisor", { maxcalls: 2 });
    assert.match((await box.cli("advisor", ["config"])).stderr, '"maxcalls" is not a setting');
    await box.cli("advisor", ["config", "unset", "maxcalls"]);
    assert.equal(stored(box, "advisor"), {});
  });

  test("processes that write at once keep each other's changes", async () => {
    const box = sandbox();
    const values = {
      maxCalls: 3,
      maxInputBytes: 999,
      timeoutMs: 5000,
      model: "m",
      reasoningEffort: "low",
      enabled: false,
    };
    await Promise.all(
      Object.entries(values).map(([key, value]) => box.cli("advisor", ["config", "set", key, String(value)])),
    );
    assert.equal(stored(box, "advisor"), values);
    assert.equal(readdirSync(join(box.home, ".tripod")), ["advisor.json"]);
  });
});
