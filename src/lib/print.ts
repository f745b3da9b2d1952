// A command's two streams. Its result must arrive whole or fail it, and its remarks must never stop it.

import { fstatSync, writeFileSync } from "node:fs";
import process from "node:process";
import { clauseOf, failure } from "./errors.ts";
import { hasCode } from "./files.ts";

const STDOUT = 1;

/** Writes to stdout. False if the reader has gone, as `head` does, which is no fault. */
export async function print(text: string): Promise<boolean> {
  try {
    // Node's stream takes a write that a full disk cut short for a success.
    if (fstatSync(STDOUT).isFile()) writeFileSync(STDOUT, text);
    else await write(process.stdout, text);
    return true;
  } catch (error) {
    if (["EPIPE", "ECONNRESET", "EOF"].some((code) => hasCode(error, code))) return false;
    const cause = clauseOf(error);
    throw failure("output_unavailable", {
      en: `The output could not be written in full: ${cause.en}. Free some space, or send it elsewhere.`,
      zh: `输出未能完整写入：${cause.zh}。请腾出空间，或改为输出到别处。`,
    });
  }
}

/** Writes to stderr, if it can. */
export function remark(text: string | Uint8Array): Promise<void> {
  return write(process.stderr, text).catch(() => {});
}

function write(stream: NodeJS.WriteStream, text: string | Uint8Array): Promise<void> {
  // A failure comes as an event too, which would end the process if nobody heard it.
  if (!stream.listeners("error").includes(ignore)) stream.on("error", ignore);
  return new Promise((done, fail) => stream.write(text, (error) => error ? fail(error) : done()));
}

function ignore(): void {}
