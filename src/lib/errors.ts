// The one failure that crosses the host interface, and the text that every host shows for it.

import type { Language, Text } from "./language.ts";

/**
 * A failure with a stable `code`. Its message is for the model: it gives the cause and the next step, and never holds
 * a key. `forUser` says the same to a person, with the settings' labels. Code that acts on a failure tests its class.
 */
export class PluginError extends Error {
  readonly code: string;
  readonly forUser?: Text;

  constructor(code: string, message: string, forUser?: Text) {
    super(message);
    this.code = code;
    this.forUser = forUser;
  }
}

/** What the user gave a command cannot be used, so the process exits with 2. */
export class InputError extends PluginError {}

/** A command was typed wrongly. */
export class UsageError extends InputError {
  constructor(message: string, forUser?: Text) {
    super("usage", message, forUser);
  }
}

/** The same request may succeed with less in it. */
export class TooLargeError extends PluginError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The operating system words its failures in English. */
const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "没有权限",
  EPERM: "没有权限",
  EROFS: "磁盘只读",
  ENOSPC: "磁盘已满",
  EDQUOT: "已超出磁盘配额",
  EFBIG: "文件超出了大小限制",
  ENOENT: "没有这个文件",
  ENOTDIR: "路径中有一段不是文件夹",
  EISDIR: "它是文件夹",
  EEXIST: "已有同名文件",
  EBUSY: "文件正被占用",
};

const UNWRITABLE = ["ENOSPC", "EDQUOT", "EFBIG", "EROFS"];

/** The cause of a failure as a clause, to go into a person's sentence. */
export function clauseOf(error: unknown): Text {
  if (error instanceof PluginError && error.forUser) return error.forUser;
  const { code, name } = Object(error);
  return { en: messageOf(error), zh: SYSTEM_CAUSES[code] ?? `意外错误 ${code ?? name}` };
}

export function toPluginError(error: unknown): PluginError {
  if (error instanceof PluginError) return error;
  const { code, syscall, path = syscall } = Object(error);
  if (UNWRITABLE.includes(code)) {
    return failure("storage_unavailable", {
      en: `${messageOf(error)}. Free some space, or make that folder writable, and try again.`,
      zh: `${path}：${clauseOf(error).zh}。请腾出空间，或让该文件夹可写，然后重试。`,
    });
  }
  const en = `${messageOf(error)}. If the cause is not plain from this, please report it.`;
  return new PluginError("unexpected", en, syscall && { en, zh: `${path}：${clauseOf(error).zh}。` });
}

export function errorText(error: unknown): string {
  const { code, message } = toPluginError(error);
  return `Error (${code}): ${message}`;
}

/** As `errorText`, for a person. */
export function errorTextForUser(error: unknown, language: Language): string {
  const { code, message, forUser } = toPluginError(error);
  return `Error (${code}): ${forUser?.[language] ?? addressed(message)}`;
}

/** A message for a model speaks of the user as someone else. This turns it to them. */
export function addressed(message: string): string {
  return message.replace(/\b(T|t)he user (\(not you\) )?can\b/g, (_, first) => first === "T" ? "You can" : "you can");
}

/** A failure whose English suits a model and a person alike. */
export function failure(code: string, text: Text): PluginError {
  return new PluginError(code, text.en, text);
}
