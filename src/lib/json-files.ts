// Generated text files.

/** Contents by path, with forward slashes. */
export type Files = Record<string, string>;

export function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
