import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const KEY = "stand-in-key-0123456789";
const pathOf = (box, id) => join(box.home, ".tripod", `${id}.json`);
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
    assert.equal(stored(box, "jev"), { apiKey: KEY });
    if (process.platform !== "win32") assert.is(statSync(pathOf(box, "jev")).mode & 0o777, 0o600);
    const [shown, status] = await Promise.all([box.cli("jev", ["config"]), box.cli("jev", ["call", "jev_status"])]);
    assert.match(shown.stdout, /apiKey +\(set\)[^]*DSH does not read/);
    assert.match(JSON.parse(status.stdout).key.source, /settings file/);
    assert.not.match(JSON.stringify([refused, saved, shown, status]), KEY);
  });

  test("changing where requests go drops the key, and a provider's URL goes with the provider", async () => {
    const box = sandbox();
    box.settings("jev", { provider: "custom", baseUrl: "http://127.0.0.1:1", apiKey: KEY });
    await box.cli("jev", ["config", "set", "provider", "custom"]);
    assert.is(stored(box, "jev").apiKey, KEY);
    assert.match(
      (await box.cli("jev", ["config", "set", "provider", "OpenRouter"])).stdout,
      /Dropped the stored apiKey/,
    );
    assert.equal(stored(box, "jev"), { provider: "openrouter" });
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
