// `keygen` and `release` through build.ts, in a copy of the checkout.
import { Buffer } from "node:buffer";
import { createPublicKey, verify } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { buildableCheckout } from "../support/checkout.ts";
import { filesIn, throwawayKey } from "../support/downloads.ts";
import { IDS, sandbox } from "../support/sandbox.ts";
import { assertFailure, ecKey, privatePem, publicPem, sha256 } from "../support/signing.ts";
import { suite } from "../support/suite.ts";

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
