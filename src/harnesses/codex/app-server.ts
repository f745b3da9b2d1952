// A short-lived `codex app-server`, which alone knows how Codex resolves its configuration.

import * as v from "valibot";
import { withDeadline } from "../../lib/abort.ts";
import { isObject, type Json, type JsonObject, tryParse } from "../../lib/json.ts";
import { readLines } from "../../lib/lines.ts";
import { startProgram, type Surroundings } from "../../lib/programs.ts";

const DEADLINE_MS = 10_000;
const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

const Thread = v.object({ thread: v.object({ id: v.string() }) });

/** For one request at a time. */
export class AppServer {
  readonly #process: ReturnType<typeof startProgram>;
  readonly #closed: Promise<void>;
  readonly #unread: JsonObject[] = [];
  #failure?: Error;
  #wake = (): void => {};
  #lastId = 0;

  constructor(signal: AbortSignal, command = "codex", surroundings?: Surroundings) {
    const codex = this.#process = startProgram(command, ["app-server"], signal, surroundings);
    const fail = (error: Error): void => {
      this.#failure ??= error;
      this.#wake();
    };
    codex.stdin.on("error", fail);
    codex.on("error", fail).on("close", () => fail(new Error("codex app-server ended without an answer")));
    this.#closed = new Promise((done) => codex.on("close", () => done()));
    readLines(codex.stdout, MAX_MESSAGE_BYTES, {
      oversized: () => fail(new Error("its answer is too long")),
      line: (text) => {
        const message = tryParse(text);
        if (isObject(message)) this.#unread.push(message);
        this.#wake();
      },
    });
  }

  async greet(capabilities?: object): Promise<void> {
    await this.request("initialize", { clientInfo: { name: "tripod", version: "1" }, capabilities });
    this.#send({ method: "initialized" });
  }

  /** A refusal's own words are its `cause`, since they may quote the configuration. */
  async request(method: string, params: object): Promise<Json | undefined> {
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    const { error, result } = await this.#take((message) => message.id === id && !("method" in message));
    if (error) throw new Error(`Codex refused ${method}`, { cause: isObject(error) ? error.message : undefined });
    return result;
  }

  /** One that Codex does not save, and that can write nothing. Returns its id. */
  async startThread(params: object): Promise<string> {
    const confined = { ...params, ephemeral: true, approvalPolicy: "never", sandbox: "read-only" };
    return v.parse(Thread, await this.request("thread/start", confined)).thread.id;
  }

  /** The oldest one that has not been read. */
  notification(): Promise<JsonObject> {
    return this.#take((message) => "method" in message);
  }

  /** Resolves once the process has gone. */
  close(): Promise<void> {
    this.#process.stdin.end();
    return this.#closed;
  }

  #send(message: object): void {
    this.#process.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async #take(matches: (message: JsonObject) => boolean): Promise<JsonObject> {
    while (true) {
      const index = this.#unread.findIndex(matches);
      if (index >= 0) return this.#unread.splice(index, 1)[0]!;
      if (this.#failure) throw this.#failure;
      await new Promise<void>((wake) => this.#wake = wake);
    }
  }
}

export function askCodex(
  method: string,
  params: object,
  cancelled: AbortSignal,
  command?: string,
): Promise<Json | undefined> {
  return withDeadline(cancelled, DEADLINE_MS, async (signal) => {
    const server = new AppServer(signal, command);
    await server.greet();
    const result = await server.request(method, params);
    void server.close();
    return result;
  });
}
