// Text that a built file carries compressed, because few runs need it.

import { Buffer } from "node:buffer";
import { brotliDecompressSync } from "node:zlib";

export function unpackText(packed: string): string {
  return brotliDecompressSync(Buffer.from(packed, "base64")).toString();
}
