// Keys and digests, made by Node and not by the code under test.
import { createHash, generateKeyPairSync } from "node:crypto";
import * as assert from "uvu/assert";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
export const privatePem = ({ privateKey }) => privateKey.export({ type: "pkcs8", format: "pem" });
export const publicPem = ({ publicKey }) => publicKey.export({ type: "spki", format: "pem" });
export const ecKey = () => generateKeyPairSync("ec", { namedCurve: "P-256" });

export function assertFailure({ code, stderr }, pattern, expectedCode = 1) {
  assert.match(stderr, pattern);
  assert.is(code, expectedCode);
}
