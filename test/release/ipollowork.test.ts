import { Buffer } from "node:buffer";
import { createPrivateKey, createPublicKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import * as assert from "uvu/assert";
import { environmentOf } from "../../src/core/plugin.ts";
import { promptsPackage, servicePackage } from "../../src/harnesses/ipollowork/packages.ts";
import { canonical, checksumInput, seal } from "../../src/harnesses/ipollowork/seal.ts";
import { derOf } from "../../src/lib/digest.ts";
import { builtOf, ORIGIN, PLUGINS, throwawayKey } from "../support/downloads.ts";
import { signedService } from "../support/ipollowork.ts";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const vector = JSON.parse(readFileSync(new URL("ipollowork-vector.json", import.meta.url), "utf8"));
const PKCS8_HEAD = "302e020100300506032b657004220420";
const [advisor, jev, structuredOutput] = PLUGINS;
const signer = { key: throwawayKey().privateKey, keyId: "key-1" };

function unpack(archive) {
  const entries = Object.entries(unzipSync(archive)).map(([path, bytes]) => [path, strFromU8(bytes)]);
  const { "ipollowork.plugin.json": manifest, ...files } = Object.fromEntries(entries);
  return { manifest: JSON.parse(manifest), files };
}

const packaged = (plugin) => servicePackage(builtOf(plugin), ORIGIN);
const formOf = (plugin) => packaged(plugin).manifest.authorization?.methods[0];

suite("iPolloWork packages", (test) => {
  test("reproduce the known answers", () => {
    const { testKey, manifest, files, expected } = vector;
    const der = Buffer.from(PKCS8_HEAD + testKey.ed25519SeedHex, "hex");
    const key = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
    assert.is(derOf(createPublicKey(key)).toString("base64"), testKey.publicKeySpkiDerBase64);
    assert.is(canonical(manifest), expected.canonicalManifest);
    assert.is(checksumInput({ manifest, files: { ...files, undeclared: "x" } }), expected.checksumInput);
    const { checksum, signature } = expected;
    assert.equal(unpack(seal(vector, { key, keyId: testKey.keyId })), {
      manifest: { ...manifest, package: { ...manifest.package, checksum, signature } },
      files,
    });
  });

  test("have the same checksum whatever the user's language", () => {
    assert.is.not(canonical(vector.manifest, "da-DK"), canonical(vector.manifest));
    for (const { manifest } of PLUGINS.flatMap((plugin) => [packaged(plugin), promptsPackage(plugin, ORIGIN)])) {
      const locales = ["zh-CN", "zh-TW", "ja", "ko", "de", "fr", "es", "ru", "tr", "da-DK", "sv"];
      assert.equal(locales.filter((locale) => canonical(manifest, locale) !== canonical(manifest)), []);
    }
  });

  test("declare the built file as their service, its variables, and every file", () => {
    for (const plugin of PLUGINS) {
      const { manifest, files } = unpack(seal(packaged(plugin), signer));
      const { path, environment } = manifest.resources.find(({ type }) => type === "local-service");
      assert.is(files[path], readFileSync(builtFile(plugin.id), "utf8"));
      assert.equal(environment, environmentOf(plugin));
      assert.equal(manifest.resources.map(({ path }) => path).sort(), Object.keys(files).sort());
      assert.match(manifest.name, /[a-z].* \/ .*\p{Script=Han}/u);
    }
  });

  test("have a form that sets the service up, with nothing required", async () => {
    const [box, server] = [sandbox(), await jevServer()];
    const { id, fields } = formOf(jev);
    const typed = { baseUrl: server.url, apiKey: JEV_KEY };
    const form = Object.fromEntries(fields.map(({ id }) => [id, typed[id] ?? ""]));
    assert.is((await (await signedService(box, "jev", { form })).call("check-connection", {})).ok, true);
    assert.equal([id, fields.filter(({ secret }) => secret).map(({ id }) => id)], ["settings", ["apiKey"]]);

    const byId = Object.fromEntries(formOf(advisor).fields.map((field) => [field.id, field]));
    assert.ok(Object.values(byId).every(({ required }) => required === false));
    assert.match(byId.approvalMode.description, "manual, self, auto, always");
    assert.is(formOf(structuredOutput), undefined);
  });

  test("add no field to a released form, which iPolloWork would then forget", () => {
    const formsIn = (plugin) =>
      Object.fromEntries(
        packaged(plugin).manifest.authorization.methods.map(({ id, fields }) => [
          id,
          fields.map(({ id }) => id).join(" "),
        ]),
      );
    assert.equal(formsIn(jev), { settings: "provider model baseUrl apiKey", "settings-0.2": "suggest sendFiles" });
    assert.equal(formsIn(advisor), {
      settings: "enabled protocol baseUrl apiKey model reasoningEffort approvalMode reviewerModel reviewFallback " +
        "maxCalls maxInputBytes maxOutputTokens maxOutputBytes timeoutMs",
      "settings-0.2": "anthropicWorkspace reviewerTimeoutMs reviewerMaxTokens reviewerMaxBytes",
    });
  });

  test("without a signature hold only skills and commands", () => {
    const packages = PLUGINS.map((plugin) => unpack(seal(promptsPackage(plugin, ORIGIN))));
    assert.equal(packages.map(({ manifest }) => manifest.resources.map(({ path }) => path)), [
      ["skills/ask-advisor/SKILL.md"],
      ["skills/jev-decision/SKILL.md"],
      ["commands/json-schema.md"],
    ]);
    for (const { manifest } of packages) {
      assert.not(manifest.package.signature ?? manifest.permissions ?? manifest.authorization);
    }
    assert.match(
      packages[2].files["commands/json-schema.md"],
      `${structuredOutput.turns.command.prompt}\n\n$ARGUMENTS`,
    );
    assert.is(promptsPackage({ ...jev, skill: undefined }, ORIGIN), undefined);
  });

  test("are not signed when iPolloWork would refuse the manifest", () => {
    const breaches = {
      "manifest.extra": (manifest) => manifest.extra = 1,
      "manifest.id: is reserved": (manifest) => manifest.id = "storage",
      "package.version": (manifest) => manifest.package.version = "1.0",
      "publisher.id": (manifest) => manifest.package.publisher.id = "Acme Inc",
      "methods.0.connectionId": (manifest) => delete manifest.authorization.methods[0].connectionId,
      "fields: must not be empty": (manifest) => manifest.authorization.methods[0].fields = [],
      "actions.0.id": (manifest) => manifest.resources[0].actions[0].id = "StructuredOutput",
      "must not repeat an id": (manifest) => manifest.resources[1].id = "svc",
      "folder for its type": (manifest) => manifest.resources[1].type = "skill",
      "plain relative path": (manifest) => manifest.resources[1].path = "a/../b",
      "gone.txt: is not in the package": (manifest) => manifest.resources[1].path = "gone.txt",
    };
    for (const [fault, breach] of Object.entries(breaches)) {
      const manifest = structuredClone(vector.manifest);
      breach(manifest);
      assert.throws(
        () => seal({ manifest, files: vector.files }, signer),
        ({ message }) => message.includes(fault),
        fault,
      );
    }
    assert.throws(() => seal(vector, { ...signer, keyId: "Key 1" }), /keyId: must be lowercase/);
  });
});
