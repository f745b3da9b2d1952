// The maintainer's Ed25519 signing key: making it, and finding it. No message here ever quotes it.

import { createPrivateKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { tripodHome } from "../cli/settings-file.ts";
import { fingerprintOf } from "../lib/digest.ts";
import { PluginError } from "../lib/errors.ts";
import { claimFile } from "../lib/files.ts";
import { isInside } from "../lib/same-file.ts";
import { BUILDERS, ROOT } from "./project.ts";

const KEY_VARIABLE = "TRIPOD_SIGNING_KEY";

/** Saves a new key, and returns what the maintainer needs to know of it. */
export function generateKey(): string {
  const path = keyPath();
  if (isInside(ROOT, path)) {
    const step = "Set TRIPOD_HOME to a folder outside it.";
    throw new PluginError(
      "key_in_repository",
      `${path} is inside the repository, where it could be committed. ${step}`,
    );
  }
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  if (!claimFile(path, privateKey.export({ type: "pkcs8", format: "pem" }).toString())) {
    throw new PluginError("key_exists", `${path} exists and was left alone. To make another key, move it away first.`);
  }
  return [
    `Saved the private key in ${path}. Back it up, and never commit it.`,
    "",
    pemOf(publicKey),
    `Fingerprint: ${fingerprintOf(publicKey)}`,
    ...BUILDERS.flatMap(([, { describeKey }]) => describeKey?.(publicKey) ?? []),
  ].join("\n");
}

export function loadKey(): KeyObject {
  // GitHub passes a secret that was never set as an empty variable.
  const fromVariable = process.env[KEY_VARIABLE]?.trim();
  if (fromVariable) return parseKey(fromVariable, KEY_VARIABLE);
  const path = keyPath();
  if (existsSync(path)) return parseKey(readFileSync(path, "utf8"), path);
  const step = `Run \`npm run keygen\`, or put a key's PEM text in ${KEY_VARIABLE}.`;
  throw new PluginError("no_signing_key", `${KEY_VARIABLE} is not set and there is no ${path}. ${step}`);
}

export function pemOf(publicKey: KeyObject): string {
  return publicKey.export({ type: "spki", format: "pem" }).toString();
}

function keyPath(): string {
  return join(tripodHome(), "signing-key.pem");
}

function parseKey(pem: string, source: string): KeyObject {
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // The parser's message says less than the one below.
  }
  const step = "Give the whole text of the file that `npm run keygen` made, line breaks included.";
  throw new PluginError("invalid_key", `${source} does not hold an unencrypted Ed25519 private key as PEM. ${step}`);
}
