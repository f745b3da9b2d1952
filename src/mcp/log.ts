// The server's log, for a script that runs the client. A client keeps a server's own stderr to itself.

import { errorTextForUser } from "../lib/errors.ts";
import type { Text } from "../lib/language.ts";
import { systemLanguage } from "../lib/system-language.ts";
import { send } from "./connection.ts";

let last: string | undefined;

/** Always as an error, since a client may print no lower level. A hook may repeat what was said at the start. */
export function log(text: string): void {
  if (text !== last) send({ method: "notifications/message", params: { level: "error", data: text } });
  last = text;
}

export function logNotice(notice: () => Text | undefined): void {
  try {
    const text = notice()?.[systemLanguage()];
    if (text) log(text);
  } catch (error) {
    log(errorTextForUser(error, systemLanguage()));
  }
}
