// The files of a signed release. The same sources and key give the same bytes.

import { Buffer } from "node:buffer";
import { createPublicKey, type KeyObject, sign } from "node:crypto";
import { packageName } from "../core/define.ts";
import { tarballOf } from "../lib/archives.ts";
import type { Built } from "./bundle.ts";
import { fingerprintOf, sha256 } from "../lib/digest.ts";
import { json } from "./folder.ts";
import { promptsPackage, servicePackage } from "../harnesses/ipollowork/packages.ts";
import { seal, type Signer } from "../harnesses/ipollowork/seal.ts";
import { pemOf } from "./keys.ts";
import { LICENSE, VERSION } from "./project.ts";
import type { Contents } from "../lib/generated.ts";

/** The names under which iPolloWork has registered the key. */
export interface Registration {
  publisher?: string;
  keyId?: string;
}

type Folder = Pick<Built, "plugin" | "files">;

export function downloadsOf(built: Folder[], key: KeyObject, registration: Registration = {}): Contents {
  const publicKey = createPublicKey(key);
  const fingerprint = fingerprintOf(publicKey);
  const { publisher = "tripod", keyId = fingerprint } = registration;
  const plugins = built.map((one) => ({ id: one.plugin.id, files: pluginDownloads(one, publisher, { key, keyId }) }));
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

function pluginDownloads({ plugin, files }: Folder, publisher: string, signer: Signer): Contents {
  const [name, file] = [packageName(plugin), `${plugin.id}.mjs`];
  const code = files[file]!;
  const prompts = promptsPackage(plugin, publisher);
  return {
    ...withSignature(file, code, signer.key),
    [`${name}.tgz`]: tarballOf({ ...files, LICENSE }),
    [`${name}.ipollowork-plugin`]: seal(servicePackage(plugin, code, publisher), signer),
    ...(prompts && { [`${prompts.manifest.id}.ipollowork-plugin`]: seal(prompts) }),
  };
}

function withSignature(name: string, text: string, key: KeyObject): Contents {
  return { [name]: text, [`${name}.sig`]: sign(null, Buffer.from(text), key) };
}
