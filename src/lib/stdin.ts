// What the user pipes in or types.

import { Buffer } from "node:buffer";
import process from "node:process";
import { failure, PluginError } from "./errors.ts";

export async function readStdin(maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > maxBytes) throw new PluginError("input_too_large", `The input is over ${maxBytes} bytes. Send less.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export async function readSecret(name: string): Promise<string> {
  if (!process.stdin.isTTY) return await readStdin(16 * 1024);
  const { createInterface } = process.getBuiltinModule("node:readline/promises");
  // A terminal interface with no output does not echo.
  const terminal = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(`${name} (hidden): `);
  try {
    // Ctrl-C and Ctrl-D close it. `question` would then throw on Node, and never settle on Deno.
    for await (const line of terminal) return line;
    throw failure("cancelled", { en: "Cancelled, so nothing was saved.", zh: "已取消，未保存任何内容。" });
  } finally {
    terminal.close();
    process.stderr.write("\n");
  }
}
