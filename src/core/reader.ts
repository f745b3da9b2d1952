// What a harness lends for reading evidence. core/evidence/ does the reading.

/** Reads through the harness, under its permissions. Errors are clauses; an absent file's has the code ENOENT. */
export interface Reader {
  /** From the first line to line `last`. May stop early once past `maxBytes`. */
  file(path: string, last: number, maxBytes: number): Promise<FileText>;
  toolResult(callId: string): string | undefined;
}

export interface FileText {
  text: string;
  /** The lines, counted from 1, of which the harness gave only the start. */
  cutLines?: number[];
}
