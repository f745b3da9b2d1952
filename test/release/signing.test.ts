// `keygen` and `release` through build.ts, in a copy of the checkout, and `verify` through a built file.
import { Buffer } from "node:buffer";
import { createHash, createPublicKey, generateKeyPairSync, verify } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, statSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { gunzipSync, strFromU8, unzipSync } from "fflate";
import * as assert from "uvu/assert";
import { downloadsOf } from "../../src/release/downloads.ts";
import { buildableCheckout } from "../support/checkout.ts";
import { builtFolders, download, filesIn, throwawayKey } from "../support/downloads.ts";
import { IDS, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const privatePem = ({ privateKey }) => privateKey.export({ type: "pkcs8", format: "pem" });
const publicPem = ({ publicKey }) => publicKey.export({ type: "spki", format: "pem" });
const ecKey = () => generateKeyPairSync("ec", { namedCurve: "P-256" });

function assertFailure({ code, stderr }, pattern, expectedCode = 1) {
  assert.match(stderr, pattern);
  assert.is(code, expectedCode);
}

suite("keygen and release", (test) => {
  test("keygen saves one private key, outside the repository, and prints only the public half", async () => {
    const box = sandbox();
    const { root, build } = buildableCheckout(box);
    const { stdout } = await build(["keygen"]);
    const path = join(box.home, ".tripod/signing-key.pem");
    const pem = readFileSync(path, "utf8");
    const der = createPublicKey(pem).export({ type: "spki", format: "der" });
    assert.match(
      stdout,
      `Fingerprint: ${sha256(der).slice(0, 32)}\nFor iPolloWork (base64 SPKI DER): ${der.toString("base64")}`,
    );
    assert.not.match(stdout, pem.split("\n")[1]);
    if (process.platform !== "win32") assert.is(statSync(path).mode & 0o777, 0o600);

    assertFailure(await build(["keygen"]), /key_exists/);
    assert.is(readFileSync(path, "utf8"), pem);
    assertFailure(await build(["keygen"], { TRIPOD_HOME: "keys" }), /key_in_repository/);
    symlinkSync(root, join(box.root, "alias"), "junction");
    assertFailure(await build(["keygen"], { TRIPOD_HOME: join(box.root, "alias/keys") }), /key_in_repository/);
    assert.not(existsSync(join(root, "keys")));
  });

  test("release signs the built files, with the same bytes from either source of the key, anywhere", async () => {
    const [box, key] = [sandbox(), throwawayKey()];
    const { root, build } = buildableCheckout(box);
    async function release(env) {
      const { code, stdout, stderr } = await build(["release", "--publisher=", "--key-id="], env);
      assert.is(code, 0, stderr);
      assert.not.match(stdout + stderr, privatePem(key).split("\n")[1]);
      return filesIn(join(root, "dist/release"), "hex");
    }
    box.write(".tripod/signing-key.pem", privatePem(key), box.home);
    const first = await release({ TRIPOD_SIGNING_KEY: "", TZ: "Pacific/Honolulu" });
    box.write(".tripod/signing-key.pem", privatePem(throwawayKey()), box.home);
    box.write("dist/release/stale.txt", "stale", root);
    const second = await release({ TRIPOD_SIGNING_KEY: privatePem(key), TZ: "Asia/Shanghai", LANG: "da_DK.UTF-8" });
    assert.equal(Object.keys(second).filter((name) => second[name] !== first[name]), []);
    for (const id of IDS) {
      const code = readFileSync(join(root, "dist", id, `${id}.mjs`));
      assert.ok(first[`${id}.mjs`] === code.toString("hex"));
      assert.ok(verify(null, code, key.publicKey, Buffer.from(first[`${id}.mjs.sig`], "hex")));
    }

    appendFileSync(join(root, "dist/jev/jev.mjs"), " ");
    assertFailure(await build(["release"]), /stale_build.*jev\.mjs.*npm run bundle/);
  });

  test("release stops, and says what to do, without a usable key or with wrong options", async () => {
    const { root, build } = buildableCheckout(sandbox());
    assertFailure(await build(["release"]), /no_signing_key.*npm run keygen.*TRIPOD_SIGNING_KEY/);
    for (const pem of [publicPem(throwawayKey()), privatePem(ecKey())]) {
      const result = await build(["release"], { TRIPOD_SIGNING_KEY: pem });
      assertFailure(result, /invalid_key\): TRIPOD_SIGNING_KEY does not hold/);
      assert.not.match(result.stderr, pem.split("\n")[1]);
    }
    assertFailure(await build(["release", "--tag", "v0.0.0"]), /wrong_tag/);
    assertFailure(await build(["release", "--key"]), /Usage/, 2);
    assert.not(existsSync(join(root, "dist/release")));
  });
});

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
