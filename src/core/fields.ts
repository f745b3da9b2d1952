// Settings as plain data. One declaration gives the types, the checks, every harness's form and `config`.

import type { Text } from "../lib/language.ts";

export interface Labelled {
  label: Text;
  hint?: Text;
}

interface Common extends Labelled {
  /** Which forms show the field: the cards of a harness with its own models and presets, or all others. */
  shownOn?: "cards" | "elsewhere";
  /** The release that added it, if not the plugin's first. For a harness that forgets a form which gains a field. */
  since?: string;
  /** Shown only while the setting `key` is one of `is`. */
  shownWhen?: Condition;
  /** The variable that gives the value where the setting is empty, and `when` it does. Not for a secret. */
  fromEnv?: { name: string; when?: Condition };
  /** For a choice: the id of each harness that has a login to lend is an option too. */
  takesLogins?: boolean;
  /** For a form to show: what the plugin uses while the setting is empty, for each value of the setting `by`. */
  emptyMeans?: { by: string; values: Record<string, string | undefined> };
}

interface Condition {
  key: string;
  is: readonly string[];
}

export type Field =
  & Common
  & (
    | { kind: "text" | "url" | "service" }
    /** `serviceKeys`: the settings that name the model's service, the first one set winning. */
    | { kind: "model"; serviceKeys: readonly string[] }
    | { kind: "presets"; default: readonly string[] }
    | { kind: "toggle"; default: boolean }
    | { kind: "integer"; default: number; min: number; max: number; zeroAllowed?: boolean }
    /** `clears`: settings that belonged to the earlier choice and must not outlive it, unless the new one is in `keptBy`. */
    | {
      kind: "choice";
      default: string;
      options: Record<string, Labelled>;
      clears?: readonly string[];
      keptBy?: readonly string[];
    }
    | SecretField
  );

export interface SecretField {
  kind: "secret";
  /** The variable or credential that holds it: one name, or one for each value of the setting `by`. */
  variable: string | { by: string; names: Record<string, string> };
  /** The settings that decide where the secret is sent. The `url` among them is its address. */
  boundTo: readonly string[];
  /** By variable: the address where that setting is empty. */
  ownAddresses?: Record<string, string | undefined>;
  /** By variable: how its provider's keys begin, where that is known. */
  prefixes?: Record<string, string>;
}

export type Fields = Record<string, Field>;

type ValueOf<F> = F extends { options: infer Options } ? keyof Options
  : F extends { kind: "integer" } ? number
  : F extends { kind: "toggle" } ? boolean
  : F extends { kind: "presets" } ? readonly string[]
  : string | undefined;

/** Secrets are left out: they come from `Host.secret` alone. */
export type SettingsOf<F> = { [Key in keyof F as F[Key] extends { kind: "secret" } ? never : Key]: ValueOf<F[Key]> };

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && value.trim() === "");
}

/** Blank, or a reference to a variable that a client was meant to expand: `${A}`, `{env:A}`, `$A` or `%A%`. */
export function isUnset(value: unknown): boolean {
  return isBlank(value) || /^(\$\{[^}]*\}+|\{env:\w+\}|\$[A-Z_]+|%[A-Z_]+%)$/.test(String(value).trim());
}

export function holds(condition: Condition | undefined, values: Record<string, unknown>): boolean {
  return !condition || condition.is.includes(values[condition.key] as string);
}

export function defaultOf(field: Field): unknown {
  return "default" in field ? field.default : undefined;
}

export function secretsOf(fields: Fields): [key: string, field: Field & SecretField][] {
  return Object.entries(fields).flatMap(([key, field]): [string, Field & SecretField][] =>
    field.kind === "secret" ? [[key, field]] : []
  );
}

export function variablesOf(field: SecretField): string[] {
  return typeof field.variable === "string" ? [field.variable] : Object.values(field.variable.names);
}

/** The variable that holds the secret under these settings. */
export function variableOf({ variable }: SecretField, values: Record<string, unknown>): string {
  return typeof variable === "string" ? variable : variable.names[values[variable.by] as string] ?? "";
}
