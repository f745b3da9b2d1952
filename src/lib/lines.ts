// Newline-delimited messages on a stream, with a cap on the size of one.

import { Buffer } from "node:buffer";
import type { Readable } from "node:stream";

const NEWLINE = 10;
const EDGE_BYTES = 256;

export interface LineHandlers {
  line(text: string): void;
  /** Gets the two ends of a line that was too long to keep. */
  oversized(head: string, tail: string): void;
}

export function readLines(input: Readable, maxBytes: number, handlers: LineHandlers): void {
  let parts: Buffer[] = [];
  let size = 0;

  function take(part: Buffer): void {
    size += part.length;
    parts.push(part);
    if (size > maxBytes) parts.splice(1, parts.length - 3);
  }

  function flush(): void {
    const bytes = Buffer.concat(parts);
    const fits = size <= maxBytes;
    [parts, size] = [[], 0];
    if (fits) handlers.line(bytes.toString());
    else handlers.oversized(bytes.subarray(0, EDGE_BYTES).toString(), bytes.subarray(-EDGE_BYTES).toString());
  }

  input.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      take(chunk.subarray(start, end));
      flush();
      start = end + 1;
    }
    if (start < chunk.length) take(chunk.subarray(start));
  });
  input.on("end", flush);
}
