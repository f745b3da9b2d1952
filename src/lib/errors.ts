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

export function toPluginError(error: unknown): PluginError {
  if (error instanceof PluginError) return error;
  return new PluginError("unexpected", `${messageOf(error)}. If the cause is not plain from this, please report it.`);
}

export function errorText(error: unknown): string {
  const { code, message } = toPluginError(error);
  return `Error (${code}): ${message}`;
}

/** As `errorText`, for a person. */
export function errorTextForUser(error: unknown, language: Language): string {
  const { code, message, forUser } = toPluginError(error);
  return `Error (${code}): ${forUser?.[language] ?? message}`;
}

/** A failure whose English suits a model and a person alike. */
export function failure(code: string, text: Text): PluginError {
  return new PluginError(code, text.en, text);
}
