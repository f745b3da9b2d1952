// What iPolloWork 0.x checks as it imports an archive. It shares no code with the release's sealing.
import { Buffer } from "node:buffer";
import { createHash, verify } from "node:crypto";
import { unzipSync } from "fflate";
import * as v from "valibot";
import { Manifest } from "./ipollowork-manifest.ts";

const MANIFEST = "ipollowork.plugin.json";
const MIB = 1024 * 1024;
const sha256 = (content) => createHash("sha256").update(content).digest("hex");

export function refuse(status, code, detail = "") {
  throw Object.assign(new Error(`${code} ${detail}`.trim()), { status, code });
}

/** The manifest, and the files that it declares. `trusted` holds public keys by `<publisher>/<key id>`. */
export function openArchive(archive, trusted) {
  const { manifest, entries } = unpack(archive);
  if (!v.is(Manifest, manifest)) refuse(500, "internal_error");
  const paths = manifest.resources.flatMap(({ path }) => {
    const named = Object.keys(entries).filter((entry) => entry === path || entry.startsWith(`${path}/`));
    return named.length > 0 ? named : refuse(400, "bad_archive", `${path} is missing`);
  });
  const files = Object.fromEntries([...new Set(paths)].sort().map((path) => [path, Buffer.from(entries[path])]));

  const { checksum, signature, ...unsealed } = manifest.package;
  const lines = [[MANIFEST, collated({ ...manifest, package: unsealed })], ...Object.entries(files)];
  const digest = sha256(lines.map(([path, content]) => `${path}\0${sha256(content)}\n`).join(""));
  if (checksum && checksum.value !== digest) refuse(400, "plugin_package_checksum_mismatch");
  if (signature) {
    if (!checksum) refuse(400, "plugin_package_signature_requires_checksum");
    const key = trusted[`${unsealed.publisher?.id}/${signature.keyId}`] ??
      refuse(400, "plugin_package_signature_untrusted");
    const signed = Buffer.from(`ipollowork-plugin-package-v1\0${digest}`);
    if (!verify(null, signed, key, Buffer.from(signature.value, "base64"))) {
      refuse(400, "plugin_package_signature_invalid");
    }
  } else if (
    manifest.permissions?.length || manifest.authorization?.methods.length ||
    paths.some((path) => !/^(skills|commands|agents)\//.test(path))
  ) refuse(400, "plugin_package_import_unsafe");
  return { manifest, files, digest };
}

/** `bad_archive` stands for the host's several codes for these. */
function unpack(archive) {
  const all = Object.entries(unzipSync(archive)).filter(([path]) => !path.endsWith("/"));
  const size = all.reduce((sum, [, bytes]) => sum + bytes.length, 0);
  if (all.length > 512 || size > 10 * MIB || archive.length > 12 * MIB) refuse(400, "bad_archive", "too large");
  if (all.some(([path]) => path.split("/").some((part) => /^\.{0,2}$/.test(part)))) refuse(400, "bad_archive", "path");
  const manifests = all.filter(([path]) => path.split("/").at(-1) === MANIFEST);
  if (manifests.length !== 1) refuse(400, "bad_archive", "needs one manifest");
  const [[at, text]] = manifests;
  const wrapper = at.slice(0, -MANIFEST.length);
  const inside = all.filter(([path]) => path.startsWith(wrapper));
  return {
    manifest: JSON.parse(Buffer.from(text)),
    entries: Object.fromEntries(inside.map(([path, bytes]) => [path.slice(wrapper.length), bytes])),
  };
}

function collated(value) {
  if (Array.isArray(value)) return `[${value.map(collated)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const keys = Object.keys(value).sort(new Intl.Collator("en").compare);
  return `{${keys.map((key) => `${JSON.stringify(key)}:${collated(value[key])}`)}}`;
}
