// Reading what a call names as evidence, through the harness.

/** Reads through the harness, under its permissions. */
export interface Reader {
  /** Lines `first` to `last`, clamped to the file. May stop early once past `maxBytes`. */
  file(path: string, first: number, last: number, maxBytes: number): Promise<Excerpt>;
  toolResult(callId: string): string | undefined;
}

export interface Excerpt {
  firstLine: number;
  lines: string[];
}
