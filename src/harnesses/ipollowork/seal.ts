// iPolloWork 0.x's checksum and signature, and the archive that carries them.

import { Buffer } from "node:buffer";
import { sign } from "node:crypto";
import type { Signer } from "../../core/harness.ts";
import { zipOf } from "../../lib/archives.ts";
import { sha256 } from "../../lib/digest.ts";
import { json } from "../../lib/generated.ts";
import { type Package, validate } from "./schema.ts";

const MANIFEST_FILE = "ipollowork.plugin.json";

/** A `.ipollowork-plugin` file. Without a signer it carries only the checksum. */
export function seal(contents: Package, signer?: Omit<Signer, "publisher">): Uint8Array {
  validate(contents, signer?.keyId);
  const { manifest, files } = contents;
  const checksum = { algorithm: "sha256", value: sha256(checksumInput(contents)) };
  const signature = signer && {
    algorithm: "ed25519",
    keyId: signer.keyId,
    value: sign(null, Buffer.from(`ipollowork-plugin-package-v1\0${checksum.value}`), signer.key).toString("base64"),
  };
  const sealed = { ...manifest, package: { ...manifest.package, checksum, signature } };
  return zipOf({ ...files, [MANIFEST_FILE]: json(sealed) });
}

export function checksumInput({ manifest, files }: Package): string {
  const declared = new Set(manifest.resources.map(({ path }) => path));
  const hashed = Object.entries(files).filter(([path]) => declared.has(path)).sort(([a], [b]) => a < b ? -1 : 1);
  const entries: [string, string][] = [[MANIFEST_FILE, canonical(manifest)], ...hashed];
  return entries.map(([path, text]) => `${path}\0${sha256(text)}\n`).join("");
}

/** Compact JSON with collated keys. Written as text, since an object would put "9" before "10". */
export function canonical(value: unknown, locale = "en"): string {
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, locale)).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => a.localeCompare(b, locale))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonical(member, locale)}`);
  return `{${members.join(",")}}`;
}
