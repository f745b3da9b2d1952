// The signed downloads, and `verify` through a built file.
import { Buffer } from "node:buffer";
import { verify } from "node:crypto";
import { readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, strFromU8, unzipSync } from "fflate";
import * as assert from "uvu/assert";
import { downloadsOf } from "../../src/release/downloads.ts";
import { builtFolders, download, throwawayKey } from "../support/downloads.ts";
import { IDS, sandbox } from "../support/sandbox.ts";
import { assertFailure, ecKey, privatePem, publicPem, sha256 } from "../support/signing.ts";
import { suite } from "../support/suite.ts";

suite("the downloads", (test) => {
  const key = throwawayKey();
  const manifestIn = (archive) => JSON.parse(strFromU8(unzipSync(archive)["ipollowork.plugin.json"]));

  test("are all listed, under one signature, and hold no private key", () => {
    const { SHA256SUMS, "SHA256SUMS.sig": signature, ...files } = downloadsOf(builtFolders(), key.privateKey);
    assert.ok(verify(null, Buffer.from(SHA256SUMS), files["public.pem"], signature));
    assert.equal(SHA256SUMS.trimEnd().split("\n"), Object.keys(files).map((name) => `${sha256(files[name])}  ${name}`));

    const { plugins, keyId, fingerprint } = JSON.parse(files["manifest.json"]);
    const suffixes = [".tgz", ".ipollowork-plugin", "-skills.ipollowork-plugin"];
    for (const id of IDS) {
      const names = [`${id}.mjs`, `${id}.mjs.sig`, ...suffixes.map((suffix) => `tripod-${id}${suffix}`)];
      assert.equal(
        plugins.find((plugin) => plugin.id === id).files,
        names.map((name) => ({ name, bytes: Buffer.from(files[name]).length, sha256: sha256(files[name]) })),
      );
    }
    const { publisher, signature: sealed } = manifestIn(files["tripod-jev.ipollowork-plugin"]).package;
    assert.equal([publisher.id, sealed.keyId, keyId], ["tripod", fingerprint, fingerprint]);

    const unpacked = Object.entries(files).flatMap(([name, content]) =>
      name.endsWith(".tgz")
        ? [gunzipSync(content)]
        : name.endsWith("-plugin")
        ? Object.values(unzipSync(content))
        : [content]
    );
    assert.not(unpacked.some((content) => Buffer.from(content).includes(privatePem(key).split("\n")[1])));
  });

  test("carry a registered publisher's names", () => {
    const files = downloadsOf(builtFolders(), key.privateKey, { publisher: "acme", keyId: "acme-2027" });
    const { publisher, signature, updateId } = manifestIn(files["tripod-jev.ipollowork-plugin"]).package;
    assert.equal([publisher.id, signature.keyId, updateId], ["acme", "acme-2027", "acme/tripod-jev"]);
    assert.is(JSON.parse(files["manifest.json"]).keyId, "acme-2027");
  });

  test("pass verify, which refuses a wrong key, an altered byte and a missing signature", async () => {
    const box = sandbox();
    const cwd = download(box);
    const check = (file, key = "public.pem") => box.cli("jev", ["verify", file, "--key", key], { cwd });
    const { code, stdout } = await check("advisor.mjs");
    assert.is(code, 0);
    assert.match(stdout, JSON.parse(readFileSync(join(cwd, "manifest.json"), "utf8")).fingerprint);

    assertFailure(await check("advisor.mjs", box.write("other.pem", publicPem(throwawayKey()))), /bad_signature/);
    assertFailure(await check("advisor.mjs", box.write("ec.pem", publicPem(ecKey()))), /invalid_key/);
    assertFailure(await check("advisor.mjs", "SHA256SUMS"), /invalid_key/);
    assertFailure(await check("absent.mjs"), /unreadable_file/);
    assertFailure(await box.cli("jev", ["verify", "advisor.mjs"], { cwd }), /--key/, 2);

    const altered = readFileSync(join(cwd, "advisor.mjs"));
    altered[1000] ^= 1;
    box.write("advisor.mjs", altered, cwd);
    assertFailure(await check("advisor.mjs"), /bad_signature.*Do not use it/);
    box.write("jev.mjs.sig", "", cwd);
    assertFailure(await check("jev.mjs"), /bad_signature/);
    unlinkSync(join(cwd, "jev.mjs.sig"));
    assertFailure(await check("jev.mjs"), /missing_signature/);
  });
});
