// The one failure that crosses the host interface, and the text that every host shows for it.

/** A failure with a stable `code`. Its message gives the cause and the next step, and never holds a key. */
export class PluginError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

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
