// One question to a short-lived `codex app-server`, which alone knows how Codex resolves its configuration.

import { withDeadline } from "../../lib/abort.ts";
import { isObject, type Json, tryParse } from "../../lib/json.ts";
import { readLines } from "../../lib/lines.ts";
import { startProgram } from "../../lib/programs.ts";

const DEADLINE_MS = 10_000;
const MAX_REPLY_BYTES = 64 * 1024 * 1024;

export function askCodex(
  method: string,
  params: object,
  cancelled: AbortSignal,
  command = "codex",
): Promise<Json | undefined> {
  return withDeadline(cancelled, DEADLINE_MS, (signal) =>
    new Promise((resolve, reject) => {
      const codex = startProgram(command, ["app-server"], signal);
      const send = (message: object): void => void codex.stdin.write(`${JSON.stringify(message)}\n`);
      codex.stdin.on("error", reject);
      codex.on("error", reject).on("close", () => reject(new Error("codex app-server ended without an answer")));
      readLines(codex.stdout, MAX_REPLY_BYTES, {
        oversized: () => reject(new Error("its answer is too long")),
        line(text) {
          const reply = tryParse(text);
          if (!isObject(reply) || "method" in reply) return;
          if (reply.error) return reject(new Error(`Codex refused ${method}`));
          if (reply.id === "question") {
            codex.stdin.end();
            return resolve(reply.result);
          }
          send({ method: "initialized" });
          send({ id: "question", method, params });
        },
      });
      send({ id: "hello", method: "initialize", params: { clientInfo: { name: "tripod", version: "1" } } });
    }));
}
