// The one way out. Every text that leaves the machine is stripped of terminal codes here, and then masked.

import type { Json } from "../lib/json.ts";
import { maskAuthors, maskCredentials, maskPersonalData } from "../lib/redact/index.ts";
import { maskJson, maskNames } from "../lib/redact/json.ts";
import type { Known } from "../lib/redact/known.ts";
import { kindsMaskedIn } from "../lib/redact/spans.ts";
import { stripTerminalCodes } from "../lib/redact/terminal.ts";
import { clip } from "../lib/text.ts";
import { localSecrets } from "./local-secrets.ts";

export interface DoorOptions {
  /** Whose `.env` files to mask the values of. */
  workspace?: string;
  /** The plugin's own keys. */
  keys?: string[];
  /** Left alone unless this is given. "report" masks authors' addresses, which are no finding, and notes the rest. */
  personalData?: "mask" | "report";
}

/** A line of a text that was masked whole. */
export interface MaskedLine {
  text: string;
  /** The kinds of thing masked in it. */
  masked: string[];
}

/** One for each request, since it gathers what it found. */
export class Door {
  /** The kinds of thing that were masked, never the things. */
  readonly masked: Set<string> = new Set();
  /** The kinds of personal data that passed. */
  readonly exposed: Set<string> = new Set();
  readonly #known: Known[];
  readonly #personalData: DoorOptions["personalData"];
  /** They come back inside a request, and need no second pass. */
  readonly #excerpts = new Set<string>();

  constructor({ workspace, keys = [], personalData }: DoorOptions = {}) {
    this.#known = [...keys, ...localSecrets(workspace)];
    this.#personalData = personalData;
  }

  /** `label` names the text as a whole, as a JSON key names its value. */
  text(text: string, label?: string): string {
    if (!label && this.#excerpts.has(text)) return text;
    const { value, found } = maskCredentials(stripTerminalCodes(text).toWellFormed(), this.#known, label);
    for (const kind of found) this.masked.add(kind);
    if (!this.#personalData) return value;
    const masksAll = this.#personalData === "mask";
    const rest = masksAll ? value : maskAuthors(value).value;
    const personal = maskPersonalData(rest);
    for (const kind of personal.found) (masksAll ? this.masked : this.exposed).add(kind);
    return masksAll ? personal.value : rest;
  }

  /** The start of a text. It is masked before it is cut, so that no half of a secret escapes. */
  excerpt(text: string, length: number): string {
    const start = clip(this.text(text), length);
    this.#excerpts.add(start);
    return start;
  }

  /** Keys too. */
  json<T extends Json>(value: T): T {
    return maskJson(value, (text, label) => this.text(text, label)) as T;
  }

  /** What to call each of several names, which stay distinct. */
  names(names: string[]): Map<string, string> {
    return maskNames(names, (name) => this.text(name));
  }

  /**
   * For a text of which only some lines will leave: masks all of it, since a secret's label may be on another line.
   * Gives the line at an index, counted from 0, with its credentials masked. Only the lines asked for count as found.
   */
  lines(text: string, count?: number): (index: number) => MaskedLine {
    const plain = stripTerminalCodes(text).toWellFormed();
    const [before, after] = [plain, maskCredentials(plain, this.#known).value].map((one) => one.split(/\r?\n/, count));
    return (index) => {
      const line = after?.[index] ?? "";
      const masked = line === before?.[index] ? [] : kindsMaskedIn(line);
      for (const kind of masked) this.masked.add(kind);
      return { text: line, masked };
    };
  }
}
