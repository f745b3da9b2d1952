// `verify <file> --key <public.pem>`: checks a download against the raw Ed25519 signature beside it.

import { createPublicKey, type KeyObject, verify as isSigned } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import type { Invocation, Output } from "../core/command.ts";
import { fingerprintOf } from "../lib/digest.ts";
import { PluginError, UsageError } from "../lib/errors.ts";

const SIGNATURE_BYTES = 64;

export function verify({ operands: [file = ""], options: { key: keyFile } }: Invocation): Output {
  if (typeof keyFile !== "string") throw new UsageError("Name the publisher's key with --key <public.pem>.");
  const key = readKey(keyFile);
  const content = read(file, "unreadable_file", "Check the path.");
  const signature = read(`${file}.sig`, "missing_signature", "Download it too, or check the file against SHA256SUMS.");
  const signer = `the key ${fingerprintOf(key)}`;
  if (signature.length === SIGNATURE_BYTES && isSigned(null, content, key, signature)) {
    return { text: `${file} is signed by ${signer}.` };
  }
  const step = "It was altered, or another key signed it. Do not use it: download both files again, and check the key.";
  throw new PluginError("bad_signature", `${file} is not signed by ${signer}. ${step}`);
}

function readKey(path: string): KeyObject {
  const step = "Give the release's public.pem.";
  const pem = new TextDecoder().decode(read(path, "invalid_key", step));
  try {
    const key = createPublicKey(pem);
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // The parser's message says less than the one below.
  }
  throw new PluginError("invalid_key", `${path} is not an Ed25519 key in PEM form. ${step}`);
}

function read(path: string, code: string, step: string): Uint8Array {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return readFileSync(path);
  throw new PluginError(code, `There is no file ${path}. ${step}`);
}
