// The hashes that name a file and a key.

import type { Buffer } from "node:buffer";
import { createHash, type KeyObject } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export function derOf(publicKey: KeyObject): Buffer {
  return publicKey.export({ type: "spki", format: "der" });
}

/** The first 128 bits of the SHA-256 of the key's DER form. */
export function fingerprintOf(publicKey: KeyObject): string {
  return sha256(derOf(publicKey)).slice(0, 32);
}
