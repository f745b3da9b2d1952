// The file that takes a scripted run's answer.

import { accessSync, constants, lstatSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import process from "node:process";
import type { Host } from "../../core/host.ts";
import { clauseOf, failure, messageOf } from "../../lib/errors.ts";
import { stringifyExact } from "../../lib/exact-json.ts";
import { discardFile, makeFolder, NOT_A_FILE, removeFile, writeAtomically } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import { isAlive } from "../../lib/processes.ts";
import { isSameFile } from "../../lib/same-file.ts";
import { locate, OUTPUT_VARIABLE, SCHEMA_VARIABLE } from "./files.ts";

export class OutputFile {
  readonly #name: string;
  readonly #schema: string | undefined;
  readonly #workspace: string | undefined;

  /** `schema` names the schema's file, which must not be replaced. */
  constructor(name: string, schema: string | undefined, workspace: string | undefined) {
    this.#name = name;
    this.#schema = schema;
    this.#workspace = workspace;
  }

  /** Removes an earlier answer, so that a failed run leaves none. */
  clear(): void {
    if (this.#workspace || !this.#mayBeSchema()) this.#use(removeFile);
  }

  assertWritable(): void {
    this.#use((path) => {
      makeFolder(dirname(path));
      accessSync(dirname(path), constants.W_OK);
    });
  }

  write(answer: Json): void {
    this.#use((path) => writeAtomically(path, `${stringifyExact(answer)}\n`, 0o666));
  }

  #use(use: (path: string) => void): void {
    const path = locate(this.#name, this.#workspace);
    try {
      if (this.#schema && isSameFile(path, resolve(this.#workspace ?? "", this.#schema))) {
        throw failure("output_unavailable", { en: "it is the schema's own file", zh: "它就是 Schema 文件" });
      }
      // Replacing a link such as /dev/stdout would damage the system.
      if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) {
        throw failure("output_unavailable", NOT_A_FILE);
      }
      use(path);
    } catch (error) {
      throw failure("output_unavailable", {
        en: `${path} cannot take the answer: ${messageOf(error)}. Name a writable file as the output.`,
        zh: `无法把回答写入 ${path}：${clauseOf(error).zh}。请指定一个可写的输出文件。`,
      });
    }
  }

  /** Until the workspace is known, only its name tells a relative schema from the output. */
  #mayBeSchema(): boolean {
    const schema = this.#schema ?? "";
    return isAbsolute(this.#name) && !isAbsolute(schema) &&
      basename(this.#name).toLowerCase() === basename(schema).toLowerCase();
  }
}

/** The one that the environment names, if any. */
export function outputOf(host: Host, workspace: string | undefined): OutputFile | undefined {
  const name = host.env(OUTPUT_VARIABLE);
  return name ? new OutputFile(name, host.env(SCHEMA_VARIABLE), workspace) : undefined;
}

let hasClaimed = false;

/**
 * Tells the processes that the harness starts later that the output is this run's. It may start one for each subagent,
 * with the same environment and no sign of whose it is.
 */
export function claimOutput(host: Host): void {
  if (hasClaimed) return;
  hasClaimed = true;
  try {
    const path = claimPath(host);
    writeAtomically(path, JSON.stringify({ pid: process.pid, output: host.env(OUTPUT_VARIABLE) }));
    process.once("exit", () => discardFile(path));
  } catch {
    // The answer is written again when the turn ends.
  }
}

export function isOutputClaimed(host: Host): boolean {
  try {
    const { pid, output } = JSON.parse(readFileSync(claimPath(host), "utf8"));
    return output === host.env(OUTPUT_VARIABLE) && pid !== process.pid && isAlive(pid);
  } catch {
    return false;
  }
}

function claimPath(host: Host): string {
  return join(host.dataDir(), "runs", `${process.ppid}.json`);
}
