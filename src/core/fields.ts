// Settings as plain data. One declaration gives the types, the checks, DSH's card, iPolloWork's form and `config`.

export type Language = "en" | "zh";
export type Text = Record<Language, string>;

export interface Labelled {
  label: Text;
  hint?: Text;
}

interface Common extends Labelled {
  /** Which forms show the field: those of hosts with their own models and presets, or those without. */
  shownOn?: "harness" | "standalone";
  /** Shown only while the setting `key` is one of `is`. */
  shownWhen?: { key: string; is: readonly string[] };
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
    /** `clears`: settings that belonged to the earlier choice and must not outlive it. */
    | { kind: "choice"; default: string; options: Record<string, Labelled>; clears?: readonly string[] }
    | SecretField
  );

export interface SecretField {
  kind: "secret";
  /** The variable or credential that holds it: one name, or one for each value of the setting `by`. */
  variable: string | { by: string; names: Record<string, string> };
  /** The settings that decide where the secret is sent. Changing one drops a stored secret. */
  boundTo: readonly string[];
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

export function defaultOf(field: Field): unknown {
  return "default" in field ? field.default : undefined;
}

export function variablesOf(field: SecretField): string[] {
  return typeof field.variable === "string" ? [field.variable] : Object.values(field.variable.names);
}

/** The variable that holds the secret under these settings. */
export function variableOf({ variable }: SecretField, values: Record<string, unknown>): string {
  return typeof variable === "string" ? variable : variable.names[values[variable.by] as string] ?? "";
}

/** The value that `raw` stands for, or undefined when it is invalid. Forms and command lines give only strings. */
export function readField(field: Field, raw: unknown): unknown {
  const value = typeof raw === "string" ? fromText(field, raw.trim()) : raw;
  return fits(field, value) ? value : undefined;
}

/** What a valid value looks like. It never quotes the faulty one, which may be a misplaced key. */
export function expectationOf(field: Field): Text {
  switch (field.kind) {
    case "url":
      return {
        en: "must be an http(s) URL with no user name, password or query",
        zh: "必须是 http(s) 地址，且不含用户名、密码或查询参数",
      };
    case "presets":
      return { en: "must be a list of preset ids", zh: "必须是预设 ID 的列表" };
    case "toggle":
      return { en: "must be true or false", zh: "必须是 true 或 false" };
    case "integer":
      return {
        en: `must be ${field.zeroAllowed ? "0 or " : ""}a whole number from ${field.min} to ${field.max}`,
        zh: `必须是${field.zeroAllowed ? " 0 或" : ""} ${field.min} 到 ${field.max} 之间的整数`,
      };
    case "choice": {
      const options = Object.keys(field.options).join(", ");
      return { en: `must be one of ${options}`, zh: `必须是以下之一：${options}` };
    }
    case "secret":
      return {
        en: "must be one word of ASCII letters, digits and signs",
        zh: "只能包含 ASCII 字母、数字和符号，不能有空格",
      };
    default:
      return { en: "must be one line of text, at most 200 characters", zh: "必须是不超过 200 个字符的单行文本" };
  }
}

function fromText(field: Field, text: string): unknown {
  switch (field.kind) {
    case "integer":
      return /^\d+$/.test(text) ? Number(text) : text;
    case "toggle":
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text;
    case "choice":
      return text.toLowerCase();
    case "presets":
      return text.match(/[^\s,"'[\]]+/g) ?? [];
    default:
      return text;
  }
}

function fits(field: Field, value: unknown): boolean {
  const matches = (pattern: RegExp): boolean => typeof value === "string" && pattern.test(value);
  switch (field.kind) {
    case "url":
      return matches(/^https?:\/\/[^\s/@?#\\]+(\/[^\s?#]*)?$/i) && URL.canParse(String(value));
    case "presets":
      return Array.isArray(value) && value.every((id) => typeof id === "string");
    case "toggle":
      return typeof value === "boolean";
    case "integer":
      return typeof value === "number" && Number.isInteger(value) &&
        ((value >= field.min && value <= field.max) || (value === 0 && !!field.zeroAllowed));
    case "choice":
      return typeof value === "string" && Object.hasOwn(field.options, value);
    case "secret":
      return matches(/^[!-~]+$/);
    default:
      return matches(/^.{1,200}$/);
  }
}
