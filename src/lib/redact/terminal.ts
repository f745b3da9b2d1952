// Terminal codes, which would part a secret from its label or hide where it starts.

/** Colours and cursor moves; titles and links; character sets and the saved cursor. None spans a line break. */
// deno-lint-ignore no-control-regex
const CODE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b(?:[()][0-~]|[78=>])/g;

export function stripTerminalCodes(text: string): string {
  return text.replace(CODE, "");
}
