// The schema of one conversation: the one that its command set, or else a scripted run's.

import { homedir } from "node:os";
import type { Host, Turns } from "../../core/host.ts";
import { PluginError } from "../../lib/errors.ts";
import { isObject } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";
import { readSchemaFile, SCHEMA_VARIABLE } from "./files.ts";
import { compileContract, type Contract } from "./schema/index.ts";

const FORMAT_VERSION = 1;

export class ConversationSchema {
  readonly #host: Host;
  readonly #turns: Turns;
  /** Null once it is known that there is none. */
  #commanded?: Contract | null;
  #scripted?: Contract;

  constructor(host: Host, turns: Turns) {
    this.#host = host;
    this.#turns = turns;
  }

  /** Runs the user's command and returns the reply. A file is looked for in `folder`. */
  command(input: string, folder: string | undefined): string {
    const text = input.trim();
    const word = text.toLowerCase();
    const shows = word === "" || word === "show";
    const commanded = shows ? this.#load() : word === "clear" ? null : this.#read(text, folder);
    this.#turns.save({ version: FORMAT_VERSION, schema: commanded?.schema ?? null });
    this.#commanded = commanded;

    const contract = this.contract();
    if (!contract) return shows ? "No schema is set. Give one as JSON, or name its file." : "The schema is cleared.";
    if (shows) return JSON.stringify(contract.schema, null, 2);
    if (!commanded) return `The conversation's schema is cleared, but ${SCHEMA_VARIABLE} still applies.`;
    return `The schema is set: every final answer must fit it until you clear it. ${notEnforced(contract) ?? ""}`
      .trim();
  }

  contract(): Contract | undefined {
    const commanded = this.#load();
    const file = this.#host.env(SCHEMA_VARIABLE);
    return commanded ?? (file ? this.#scripted ??= readSchemaFile(file, this.#turns.firstWorkspace) : undefined);
  }

  #load(): Contract | null {
    if (this.#commanded !== undefined) return this.#commanded;
    const saved = this.#turns.load() ?? { version: FORMAT_VERSION, schema: null };
    if (!isObject(saved) || saved.version !== FORMAT_VERSION) {
      throw new PluginError(
        "unknown_format",
        "The saved schema is in a newer format. Upgrade the plugin, or set it anew.",
      );
    }
    return this.#commanded = saved.schema ? compileContract(saved.schema) : null;
  }

  #read(text: string, folder: string | undefined): Contract {
    if (/^([{[]|`{3}|~{3}|['`]\s*\{)/.test(text) || text.includes("\n")) {
      return compileContract(text.replace(/^(['`])(\s*\{[^]*)\1$/, "$2"));
    }
    // As people write a path: in quotes, as an @ mention, or from the home folder.
    const path = text.replace(/^@/, "").replace(/^(["'`])(.*)\1$/, "$2").replace(/^~(?=[\\/])/, () => homedir());
    return readSchemaFile(path, folder);
  }
}

export function notEnforced({ notEnforced: names }: Contract): string | undefined {
  return names.length > 0 ? `Unknown, so not enforced: ${clip(names.join(", "), 600)}.` : undefined;
}
