// One piece of evidence while it is read: the masked lines so far, and which files may join them.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, TooLargeError } from "../../lib/errors.ts";
import { byteLength, hasCode } from "../../lib/files.ts";
import { statIfAny } from "../../lib/optional-files.ts";
import { isSecretFile } from "../../lib/redact/secret-files.ts";
import { Door, type MaskedLine } from "../door.ts";
import type { Call } from "../host.ts";
import { assertWithin } from "./excerpt.ts";

export interface ReadOptions {
  maxBytes: number;
  /** For files that exist to hold secrets. "refuse" fails on one named outright, and leaves one out of a folder or diff. */
  secretFiles: "refuse" | "report";
  /** For reading many pieces: a new door searches the workspace for `.env` files. */
  door?: Door;
}

export class Gathering {
  readonly call: Call;
  readonly options: ReadOptions;
  readonly door: Door;
  readonly lines: string[] = [];
  readonly masked: Set<string> = new Set();
  readonly secretFiles: string[] = [];
  readonly leftOut: string[] = [];
  #bytes = 0;

  constructor(call: Call, options: ReadOptions) {
    this.call = call;
    this.options = options;
    this.door = options.door ?? new Door({ workspace: call.workspace });
  }

  get workspace(): string {
    if (this.call.workspace) return this.call.workspace;
    throw new Error("the harness did not say which folder is the workspace");
  }

  add(lines: MaskedLine[]): void {
    for (const { text, masked } of lines) {
      assertWithin(this.#bytes += byteLength(text) + 1, this.options.maxBytes + 1);
      this.lines.push(text);
      for (const kind of masked) this.masked.add(kind);
    }
  }

  /** A line of our own, such as a file's name. */
  addHeading(text: string): void {
    this.add([{ text, masked: [] }]);
  }

  /** Runs `read` for these paths, unless they hold secrets and such files are refused. */
  async admit<T>(paths: string[], read: () => Promise<T>): Promise<T> {
    this.call.signal.throwIfAborted();
    const secret = paths.filter((path) => this.#holdsSecrets(path));
    if (secret.length > 0 && this.options.secretFiles === "refuse") throw new Error("it exists to hold secrets");
    const result = await read();
    this.secretFiles.push(...secret);
    return result;
  }

  /** For one file of many. If it cannot be used, the evidence says so in its place. */
  async admitOrNote(paths: string[], read: () => Promise<void>): Promise<void> {
    try {
      await this.admit(paths, read);
    } catch (error) {
      if (error instanceof TooLargeError || this.call.signal.aborted) throw error;
      const note = `${JSON.stringify(paths.at(-1))} is left out: ${causeOf(error)}`;
      this.leftOut.push(note);
      this.addHeading(`==> ${note} <==`);
    }
  }

  /** Under its own name, or that of the file it links to. */
  #holdsSecrets(source: string): boolean {
    const path = resolve(this.call.workspace ?? "", source);
    return isSecretFile(path) || (!!statIfAny(path) && isSecretFile(realpathSync.native(path)));
  }
}

export function causeOf(error: unknown): string {
  return hasCode(error, "ENOENT") ? "there is no such file" : messageOf(error).replace(/\.$/, "");
}
