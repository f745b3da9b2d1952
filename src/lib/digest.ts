// The hashes that name a file and a key.

import { Buffer } from "node:buffer";
import type { KeyObject } from "node:crypto";
import { sha256 as hash } from "@noble/hashes/sha2.js";

/** Not `node:crypto`'s: loading that takes a quarter of the start-up. */
export function sha256(content: string | Uint8Array): string {
  return Buffer.from(hash(Buffer.from(content))).toString("hex");
}

export function derOf(publicKey: KeyObject): Buffer {
  return publicKey.export({ type: "spki", format: "der" });
}

/** The first 128 bits of the SHA-256 of the key's DER form. */
export function fingerprintOf(publicKey: KeyObject): string {
  return sha256(derOf(publicKey)).slice(0, 32);
}
