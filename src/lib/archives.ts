// Archives whose bytes depend on nothing but their files: fixed order, times and modes, and one deflater everywhere.

import { Buffer } from "node:buffer";
import { createRequire } from "node:module";
import { gzipSync, zipSync } from "fflate";
import { type Contents, modeOf } from "./generated.ts";

const BLOCK = 512;
const MAX_NAME_BYTES = 100;

/** An npm package: a gzipped ustar archive with everything under `package/`. */
export function tarballOf(files: Contents): Uint8Array {
  const blocks = entriesOf(files).flatMap(([path, bytes]) => [
    tarHeader(`package/${path}`, bytes.length),
    bytes,
    Buffer.alloc((BLOCK - bytes.length % BLOCK) % BLOCK),
  ]);
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { level: 9, mtime: 0 });
}

export function zipOf(files: Contents): Uint8Array {
  // ZIP stores local time, so a local date gives the same bytes in every time zone.
  return zipSync(Object.fromEntries(entriesOf(files)), { level: 9, mtime: new Date(2000, 0, 1, 12) });
}

/** For `unpackText`. Not the runtime's own Brotli, whose bytes differ between runtimes. */
export function packText(text: string): string {
  const { compress } = createRequire(import.meta.url)("brotli-wasm") as { compress(bytes: Uint8Array): Uint8Array };
  return Buffer.from(compress(Buffer.from(text))).toString("base64");
}

function entriesOf(files: Contents): [path: string, bytes: Uint8Array][] {
  return Object.entries(files).sort(([a], [b]) => a < b ? -1 : 1).map((
    [path, content],
  ) => [path, Buffer.from(content)]);
}

function tarHeader(path: string, size: number): Uint8Array {
  if (Buffer.byteLength(path) > MAX_NAME_BYTES) throw new Error(`${path} is too long for a tar header. Shorten it`);
  const octal = (value: number, width: number): string => `${value.toString(8).padStart(width - 1, "0")}\0`;
  const header = Buffer.alloc(BLOCK);
  header.write(path);
  const [owner, group, time] = [octal(0, 8), octal(0, 8), octal(0, 12)];
  // The checksum is taken with spaces in its own place; type 0 is a regular file.
  header.write(`${octal(modeOf(path), 8)}${owner}${group}${octal(size, 12)}${time}${" ".repeat(8)}0`, MAX_NAME_BYTES);
  header.write("ustar\x0000", 257);
  header.write(octal(header.reduce((sum, byte) => sum + byte, 0), 7), 148);
  return header;
}
