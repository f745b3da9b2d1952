// The schema of one conversation: the one that its command set, or else a scripted run's.

import type { Host, Turns } from "../../core/host.ts";
import type { CommandEffect } from "../../core/turns.ts";
import { failure } from "../../lib/errors.ts";
import { stringifyExact } from "../../lib/exact-json.ts";
import { userHome } from "../../lib/homes.ts";
import { isObject, type Json } from "../../lib/json.ts";
import type { Text } from "../../lib/language.ts";
import { clip } from "../../lib/text.ts";
import { SCHEMA_VARIABLE } from "./files.ts";
import { readSchemaFile, readUsersSchema } from "./schema-files.ts";
import { Contract } from "./schema/index.ts";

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
  command(input: string, folder: string | undefined): Text | string {
    if (onlyShows(input)) return this.#show();
    const text = input.trim();
    const commanded = text.toLowerCase() === "clear" ? null : this.#read(text, folder);
    this.#turns.save(savedFormOf(commanded));
    this.#commanded = commanded;
    if (commanded) {
      return withNotice(commanded, {
        en: "The schema is set: every final answer must fit it until you clear it.",
        zh: "Schema 已设置：在清除之前，每个最终回答都必须符合它。",
      }, " ");
    }
    return this.#host.env(SCHEMA_VARIABLE)
      ? {
        en: `The conversation's schema is cleared, but ${SCHEMA_VARIABLE} still applies.`,
        zh: `此对话的 Schema 已清除，但 ${SCHEMA_VARIABLE} 仍然有效。`,
      }
      : { en: "The schema is cleared.", zh: "Schema 已清除。" };
  }

  /** Another window on the same conversation may have set another since. */
  reload(): void {
    const known = this.#commanded;
    this.#commanded = undefined;
    this.#load(known);
  }

  contract(): Contract | undefined {
    const commanded = this.#load();
    const file = this.#host.env(SCHEMA_VARIABLE);
    return commanded ?? (file ? this.#scripted ??= readSchemaFile(file, this.#turns.firstWorkspace) : undefined);
  }

  effect(): CommandEffect | undefined {
    const contract = this.contract();
    if (!contract) return undefined;
    const { title, properties } = contract.schema;
    const names = isObject(properties) && Object.keys(properties).join(", ");
    const source = this.#commanded ? "" : ` (${SCHEMA_VARIABLE})`;
    return {
      title: { en: `Schema in force${source}`, zh: `当前 Schema${source}` },
      summary: clip(typeof title === "string" ? title : names || stringifyExact(contract.schema), 200),
      text: stringifyExact(contract.schema, 2),
      clearWith: this.#commanded ? "clear" : undefined,
    };
  }

  #show(): Text | string {
    this.reload();
    const contract = this.contract();
    if (!contract) {
      return {
        en: "No schema is set. Give one as JSON, or name its file.",
        zh: "尚未设置 Schema。请给出 JSON，或指定它的文件。",
      };
    }
    const text = stringifyExact(contract.schema, 2);
    return notEnforced(contract) ? withNotice(contract, { en: text, zh: text }, "\n\n") : text;
  }

  #load(known?: Contract | null): Contract | null {
    if (this.#commanded !== undefined) return this.#commanded;
    const saved = this.#turns.load() ?? savedFormOf(null);
    if (!isObject(saved) || saved.version !== FORMAT_VERSION) {
      throw failure("unknown_format", {
        en: "The saved schema is in a newer format. Upgrade the plugin, or set it anew.",
        zh: "保存的 Schema 使用了更新的格式。请升级插件，或重新设置。",
      });
    }
    if (!isObject(saved.schema)) return this.#commanded = null;
    const isKnown = known && stringifyExact(known.schema) === stringifyExact(saved.schema);
    return this.#commanded = isKnown ? known : new Contract(saved.schema);
  }

  #read(text: string, folder: string | undefined): Contract {
    if (/^([{[]|`{3}|~{3}|['`]\s*\{|[$\w]+: )/.test(text) || text.includes("\n")) {
      return readUsersSchema(text.replace(/^(['`])(\s*\{[^]*)\1$/, "$2"), folder);
    }
    // As people write a path: in quotes, as an @ mention, or from the home folder.
    const path = text.replace(/^@/, "").replace(/^(["'`])(.*)\1$/, "$2").replace(/^~(?=[\\/])/, () => userHome());
    return readSchemaFile(path, folder);
  }
}

export function onlyShows(input: string): boolean {
  return /^(show)?$/i.test(input.trim());
}

export function savedFormOf(contract: Contract | null): Json {
  return { version: FORMAT_VERSION, schema: contract?.schema ?? null };
}

export function notEnforced({ notEnforced: names }: Contract): Text | undefined {
  const list = clip(names.join(", "), 600);
  return list ? { en: `These are not enforced: ${list}.`, zh: `以下内容不会被强制执行：${list}。` } : undefined;
}

function withNotice(contract: Contract, text: Text, gap: string): Text {
  const notice = notEnforced(contract);
  return notice ? { en: text.en + gap + notice.en, zh: text.zh + gap + notice.zh } : text;
}
