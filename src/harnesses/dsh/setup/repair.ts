// Mends the logs that DSH 0.2 cannot open: release 0.1.0 gave its reminders a source that older logs may not hold.

import { Buffer } from "node:buffer";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { packageName, type Plugin } from "../../../core/plugin.ts";
import { messageOf, PluginError } from "../../../lib/errors.ts";
import { writeAtomically } from "../../../lib/files.ts";
import { dataPathOf } from "../names.ts";
import { NAMED_SOURCES_SINCE, sourceOf } from "../runtime/versions.ts";
import { framesOf, rawFrame, unpack } from "./zstd.ts";

/** The formats that DSH converts strictly. It leaves the old file beside the one that it has converted. */
const OLD_LOG = /^session(\.v[12])?\.jsonl(\.zstd)?$/;
const NEWER_LOG = /^session\.v([3-9]|\d\d+)\.jsonl/;

export function unopenableLogs(plugin: Plugin, home: string): string[] {
  const root = join(home, "sessions");
  const paths = existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : [];
  const converted = new Set(paths.filter((path) => NEWER_LOG.test(basename(path))).map(dirname));
  const [refused] = sourcesOf(plugin);
  return paths.filter((path) => OLD_LOG.test(basename(path)) && !converted.has(dirname(path)))
    .map((path) => join(root, path))
    .filter((path) => partsOf(path, readFileSync(path)).some(({ text }) => text.includes(refused)));
}

/** Returns what to print. */
export function repairLogs(plugin: Plugin, home: string): string {
  const logs = unopenableLogs(plugin, home);
  if (logs.length === 0) return `No conversation in ${home} needs repair.`;
  const copies = join(home, ...dataPathOf(plugin), "before-repair", new Date().toISOString().replaceAll(":", "-"));
  for (const path of logs) {
    try {
      repair(plugin, path, join(copies, relative(home, path)));
    } catch (error) {
      const step = "It is as it was. Quit DSH, check that the disk has room, and run repair again.";
      throw new PluginError("repair_failed", `${path} could not be repaired: ${messageOf(error)}. ${step}`);
    }
  }
  return `Repaired ${logs.length} of DSH's conversations. The logs as they were are in ${copies}.`;
}

function repair(plugin: Plugin, path: string, copy: string): void {
  const [refused, accepted] = sourcesOf(plugin);
  const original = readFileSync(path);
  const mended = partsOf(path, original).map(({ bytes, text }) => {
    if (!text.includes(refused)) return bytes;
    const plain = Buffer.from(text.toString("latin1").replaceAll(refused, accepted), "latin1");
    return path.endsWith(".zstd") ? rawFrame(plain) : plain;
  });
  writeAtomically(copy, original);
  if (statSync(path).size !== original.length) throw new Error("DSH is writing to it");
  writeAtomically(path, Buffer.concat(mended));
}

/** As they stand in the log. Inside a string the quotes would be escaped, so no message's text can match. */
function sourcesOf(plugin: Plugin): [refused: string, accepted: string] {
  const written = (version: number): string => `"source":${JSON.stringify(sourceOf(packageName(plugin), version))}`;
  return [written(NAMED_SOURCES_SINCE), written(0)];
}

/** Each write is a frame of its own. Those with no reminder, and a torn last one, stay byte for byte. */
function partsOf(path: string, bytes: Buffer): { bytes: Buffer; text: Buffer }[] {
  return path.endsWith(".zstd")
    ? framesOf(bytes).map((bytes) => ({ bytes, text: unpack(bytes) }))
    : [{ bytes, text: bytes }];
}
