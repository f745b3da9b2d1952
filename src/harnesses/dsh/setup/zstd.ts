// The frames of a Zstandard file (RFC 8878), in which DSH keeps a conversation. Node 20 has no codec for it.

import { Buffer } from "node:buffer";
import { decompress } from "fzstd";

const MAGIC = 0xfd2fb528;
const MAX_BLOCK = 128 * 1024;
const BLOCK_HEADER = 3;
const REPEATED_BYTE = 1;

/** What cannot be read as a frame, such as a write that was cut off, is the last part. */
export function framesOf(file: Buffer): Buffer[] {
  const frames: Buffer[] = [];
  for (let start = 0; start < file.length; start += frames.at(-1)!.length) {
    frames.push(file.subarray(start, endOfFrame(file, start)));
  }
  return frames;
}

/** Empty for a damaged frame. */
export function unpack(frame: Buffer): Buffer {
  try {
    return Buffer.from(decompress(frame));
  } catch {
    return Buffer.alloc(0);
  }
}

/** A frame that holds `content` uncompressed. */
export function rawFrame(content: Buffer): Buffer {
  // No flags, and a window of one block.
  const parts: Buffer[] = [Buffer.from([0, 0, 0, 0, 0, 7 << 3])];
  parts[0]!.writeUInt32LE(MAGIC);
  for (let start = 0; start < content.length; start += MAX_BLOCK) {
    const [header, block] = [Buffer.alloc(BLOCK_HEADER), content.subarray(start, start + MAX_BLOCK)];
    header.writeUIntLE(block.length << 3 | Number(start + MAX_BLOCK >= content.length), 0, BLOCK_HEADER);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

function endOfFrame(file: Buffer, start: number): number | undefined {
  const flags = file[start + 4];
  if (flags === undefined || file.readUInt32LE(start) !== MAGIC) return undefined;
  const [isOneSegment, hasChecksum] = [flags >> 5 & 1, flags >> 2 & 1];
  const [dictionaryId, contentSize] = [[0, 1, 2, 4][flags & 3]!, [isOneSegment, 2, 4, 8][flags >> 6]!];
  let end = start + 5 + (1 - isOneSegment) + dictionaryId + contentSize;
  while (end + BLOCK_HEADER <= file.length) {
    const header = file.readUIntLE(end, BLOCK_HEADER);
    end += BLOCK_HEADER + ((header >> 1 & 3) === REPEATED_BYTE ? 1 : header >> 3);
    if (header & 1) return end + 4 * hasChecksum;
  }
}
