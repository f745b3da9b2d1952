// The files that the user names: a schema or a value to read, and a scripted run's output.

import { lstatSync } from "node:fs";
import { basename, isAbsolute, resolve } from "node:path";
import type { Host } from "../../core/host.ts";
import { messageOf, PluginError } from "../../lib/errors.ts";
import { hasCode, readText, removeFile, writeAtomically } from "../../lib/files.ts";
import type { JsonObject } from "../../lib/json.ts";
import { isSameFile } from "../../lib/same-file.ts";
import { clip } from "../../lib/text.ts";
import { compileContract, type Contract } from "./schema/index.ts";
import { MAX_SCHEMA_CHARACTERS } from "./schema/limits.ts";

export const SCHEMA_VARIABLE = "TRIPOD_SCHEMA";
export const OUTPUT_VARIABLE = "TRIPOD_OUTPUT";

const MAX_BYTES_PER_CHARACTER = 3;

export function readNamedFile(name: string, workspace: string | undefined, maxCharacters: number): string {
  const path = locate(name, workspace);
  try {
    return readText(path, maxCharacters * MAX_BYTES_PER_CHARACTER);
  } catch (error) {
    const cause = hasCode(error, "ENOENT") ? "there is no such file" : clip(messageOf(error), 200);
    throw new PluginError(
      "unreadable_file",
      `${clip(path, 300)} cannot be read: ${cause}. Check the path and the file.`,
    );
  }
}

export function readSchemaFile(name: string, workspace: string | undefined): Contract {
  return compileContract(readNamedFile(name, workspace, MAX_SCHEMA_CHARACTERS));
}

/** Removes an earlier answer, so that a failed run leaves none. */
export function clearOutput(host: Host, workspace: string | undefined): void {
  if (workspace || !mayBeSchema(host)) withOutput(host, workspace, removeFile);
}

export function writeOutput(host: Host, workspace: string | undefined, answer: JsonObject): void {
  withOutput(host, workspace, (path) => writeAtomically(path, `${JSON.stringify(answer)}\n`, 0o666));
}

function withOutput(host: Host, workspace: string | undefined, use: (path: string) => void): void {
  const [output, schema] = [host.env(OUTPUT_VARIABLE), host.env(SCHEMA_VARIABLE)];
  if (!output) return;
  const path = locate(output, workspace);
  try {
    if (schema && isSameFile(path, resolve(workspace ?? "", schema))) throw new Error("it is the schema's own file");
    // Replacing a link such as /dev/stdout would damage the system.
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is not a regular file");
    use(path);
  } catch (error) {
    const step = `Set ${OUTPUT_VARIABLE} to a writable file.`;
    throw new PluginError("output_unavailable", `${path} cannot take the answer: ${messageOf(error)}. ${step}`);
  }
}

/** Until the workspace is known, only its name tells a relative schema from the output. */
function mayBeSchema(host: Host): boolean {
  const [output = "", schema = ""] = [host.env(OUTPUT_VARIABLE), host.env(SCHEMA_VARIABLE)];
  return isAbsolute(output) && !isAbsolute(schema) && basename(output).toLowerCase() === basename(schema).toLowerCase();
}

function locate(name: string, workspace: string | undefined): string {
  if (isAbsolute(name) || workspace) return resolve(workspace ?? "", name);
  throw new PluginError(
    "unknown_workspace",
    `The workspace is not known here. Give ${clip(name, 300)} as an absolute path.`,
  );
}
