// The files of a signed release. The same sources and key give the same bytes.

import { Buffer } from "node:buffer";
import { createPublicKey, type KeyObject, sign } from "node:crypto";
import type { Built, Signer } from "../core/harness.ts";
import { fingerprintOf, sha256 } from "../lib/digest.ts";
import { type Contents, json } from "../lib/generated.ts";
import { pemOf } from "./keys.ts";
import { BUILDERS, PROJECT, VERSION } from "./project.ts";

/** The names under which a harness has registered the key. */
export interface Registration {
  publisher?: string;
  keyId?: string;
}

export function downloadsOf(built: Built[], key: KeyObject, registration: Registration = {}): Contents {
  const publicKey = createPublicKey(key);
  const fingerprint = fingerprintOf(publicKey);
  const { publisher = "tripod", keyId = fingerprint } = registration;
  const plugins = built.map((one) => ({ id: one.plugin.id, files: pluginDownloads(one, { key, keyId, publisher }) }));
  const manifest = {
    version: VERSION,
    publisher,
    keyId,
    fingerprint,
    plugins: plugins.map(({ id, files }) => ({
      id,
      version: VERSION,
      files: Object.entries(files)
        .map(([name, content]) => ({ name, bytes: Buffer.byteLength(content), sha256: sha256(content) })),
    })),
  };
  const listed: Contents = Object.assign({}, ...plugins.map(({ files }) => files), {
    "manifest.json": json(manifest),
    "public.pem": pemOf(publicKey),
  });
  const sums = Object.entries(listed).map(([name, content]) => `${sha256(content)}  ${name}\n`).join("");
  return { ...listed, ...withSignature("SHA256SUMS", sums, key) };
}

function pluginDownloads(built: Built, signer: Signer): Contents {
  const file = `${built.plugin.id}.mjs`;
  const packages = BUILDERS.map(([, { downloads }]) => downloads?.(built, PROJECT, signer));
  return Object.assign(withSignature(file, built.files[file]!, signer.key), ...packages);
}

function withSignature(name: string, text: string, key: KeyObject): Contents {
  return { [name]: text, [`${name}.sig`]: sign(null, Buffer.from(text), key) };
}
