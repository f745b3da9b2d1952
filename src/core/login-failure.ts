// What a harness says of a failed request through its login, made safe to pass on.

import { maskCredentials } from "../lib/redact/index.ts";
import { clip } from "../lib/text.ts";

const MAX_SCANNED = 64 * 1024;
const MAX_SHOWN = 400;

export interface LoginFailure {
  /** The harness's. They may quote the service, which may quote a key. */
  words: string;
  /** The login's own credentials. */
  secrets: string[];
  /** The service's HTTP status, where the harness tells. */
  status?: number;
}

export function loginError(title: string, { words, secrets, status }: LoginFailure): Error {
  // A refusal of the key tends to quote a part of it.
  if (status === 401) return new Error(`${title}'s login or key was refused (HTTP 401)`);
  return new Error(clip(maskCredentials(words.slice(0, MAX_SCANNED), secrets).value, MAX_SHOWN));
}

/** Whether a JavaScript runtime's failure precedes any byte of the request. Not for words that a service sent. */
export function neverConnected(words: string): boolean {
  return /\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|certificate)\b/.test(words);
}
