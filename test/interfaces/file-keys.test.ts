// Keys in the settings file: one for each provider, and none that follows an address where nothing can be remembered.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { changeSetting } from "../../src/cli/change-settings.ts";
import { config } from "../../src/cli/config.ts";
import { standaloneHost } from "../../src/cli/host.ts";
import { editSettingsFile, settingsPath } from "../../src/cli/settings-file.ts";
import jev from "../../src/plugins/jev/index.ts";
import { onCleanup, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

function open(settings, variables = {}) {
  const [env, home, bundle] = [process.env, join(sandbox().root, "tripod"), { path: "jev.mjs" }];
  onCleanup(() => void (process.env = env));
  process.env = { TRIPOD_HOME: home, HOME: home, ...variables };
  const edit = (values) => writeFileSync(settingsPath(jev), JSON.stringify(values));
  mkdirSync(home);
  edit(settings);
  const host = standaloneHost(jev, bundle);
  const scope = { fields: jev.fields, env: host.env, dataDir: host.dataDir() };
  return {
    edit,
    blockRecords: () => writeFileSync(host.dataDir(), "a file in the folder's place"),
    run: async (...operands) => (await config(jev, { bundle, operands, options: {} })).text,
    type: (key, harnessId?) =>
      editSettingsFile(jev, (file) => changeSetting({ ...scope, harnessId }, file, "apiKey", key)),
    key: (harness?) => standaloneHost(jev, bundle, harness).secret("apiKey").then((key) => key?.value, String),
  };
}

suite("keys in the settings file", (test) => {
  test("each provider keeps its own, even the same one, and `unset` removes only that of the provider in force", async () => {
    const { run, type, key } = open({ apiKey: "released" });
    const keysOfEach = async () => {
      const keys = {};
      for (const provider of ["openrouter", "vercel", "typesafe"]) {
        await run("set", "provider", provider);
        keys[provider] = await key();
      }
      return keys;
    };
    await run("set", "provider", "openrouter");
    assert.equal(await type("second"), ["The key that was stored for TYPESAFE_API_KEY is kept for its provider."]);
    await run("set", "provider", "vercel");
    await type("second");
    assert.equal(await keysOfEach(), { openrouter: "second", vercel: "second", typesafe: "released" });
    assert.match(await run("unset", "apiKey"), "removed the key that was stored for TYPESAFE_API_KEY");
    assert.not.match(await run("unset", "apiKey"), "removed");
    assert.equal(await keysOfEach(), { openrouter: "second", vercel: "second", typesafe: undefined });
    assert.not.match(readFileSync(settingsPath(jev), "utf8"), "released");
    assert.not.match(await run(), /second|keptKeys/);
  });

  test("a harness that is given everyone's key for another provider takes it from nobody", async () => {
    const { type, key } = open({ for: { codex: { provider: "vercel" } } });
    await type("one");
    await type("one", "codex");
    assert.equal({ all: await key(), codex: await key("codex") }, { all: "one", codex: "one" });
  });

  test("where no record can be written, a stored key follows no edited provider until it is confirmed", async () => {
    const keys = { typesafe: "one", openrouter: "sk-or-one", vercel: "vck_one" };
    for (const [owner, apiKey] of Object.entries(keys)) {
      const { edit, blockRecords, run, key } = open({});
      blockRecords();
      for (const provider of Object.keys(keys)) {
        edit({ provider, apiKey });
        if (provider !== owner) {
          assert.match(await key(), "so it is not sent to");
          await run("confirm", "apiKey");
        }
        assert.is(await key(), apiKey);
      }
    }
  });

  for (
    const [place, stored, variables, confirmation] of [
      ["the file", { apiKey: "one" }, {}, ["confirm", "apiKey"]],
      ["the environment", {}, { TYPESAFE_API_KEY: "one" }, ["set", "baseUrl", "https://b.example"]],
    ]
  ) {
    test(`where no record can be written, a key in ${place} follows no edited address`, async () => {
      const { edit, blockRecords, run, key } = open(stored, variables);
      blockRecords();
      assert.is(await key(), "one");
      edit({ ...stored, baseUrl: "https://b.example" });
      assert.match(await key(), /not sent to https:..b.example.*make .* writable, or run/);
      await run(...confirmation);
      assert.is(await key(), "one");
    });
  }
});
