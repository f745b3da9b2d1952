// The part of OpenCode's plugin interface and HTTP API that we use.

import process from "node:process";
import type { Json, JsonObject } from "../../lib/json.ts";

/** Whether this process is `opencode run`, which shows only the model's words and exits when the session is idle. */
export function isScripted(): boolean {
  return process.argv.includes("run");
}

export interface PluginInput {
  client: { _client: { request(options: object): Promise<{ data?: unknown; response: Response }> } };
  directory: string;
}

export interface Rule {
  permission: string;
  pattern: string;
  action: string;
}

export interface Session {
  id: string;
  parentID?: string;
  directory: string;
  metadata?: JsonObject;
  permission?: Rule[];
}

export interface ModelName {
  providerID: string;
  modelID: string;
  variant?: string;
}

export interface UserMessage {
  id: string;
  role: string;
  sessionID: string;
  agent: string;
  model: ModelName;
  system?: string;
}

export interface AssistantMessage {
  id: string;
  role: string;
  finish?: string;
  /** It is a compaction's. */
  summary?: unknown;
  error?: { name: string; data?: { message?: string; statusCode?: number } };
  cost: number;
  tokens: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

export interface Part {
  id?: string;
  sessionID?: string;
  messageID?: string;
  type: string;
  text?: string;
  /** For the model, and hidden from the person. */
  synthetic?: boolean;
  /** For the person, and hidden from the model. */
  ignored?: boolean;
}

export interface Message<Info = UserMessage> {
  info: Info;
  parts: Part[];
}

export interface ToolContext {
  sessionID: string;
  messageID: string;
  callID: string;
  agent: string;
  abort: AbortSignal;
  extra: { model: { providerID: string; id: string } };
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>;
}

export interface Config {
  permission?: JsonObject;
  agent?: Record<string, { permission?: JsonObject } & Record<string, unknown>>;
  command?: Record<string, Json>;
  skills?: { paths?: string[] };
}

export interface Event {
  type: string;
  properties: {
    sessionID: string;
    info?: AssistantMessage;
    status?: { type: string; message?: string };
    part?: Part;
    partID?: string;
    delta?: string;
  };
}

type InSession = { sessionID: string };
type Hook<Input, Output> = (input: Input, output: Output) => unknown;

/** OpenCode waits for each but `event`, and fails the prompt when one throws. */
export interface Hooks {
  config?(config: Config): unknown;
  event?(input: { event: Event }): unknown;
  "chat.message"?: Hook<InSession, { message: UserMessage; parts: Part[] }>;
  "chat.params"?: Hook<InSession & { message: UserMessage; agent: string }, { maxOutputTokens?: number }>;
  "command.execute.before"?: Hook<{ command: string; arguments: string }, { parts: Part[] }>;
  "tool.definition"?: Hook<{ toolID: string }, { jsonSchema?: JsonObject }>;
  "experimental.chat.system.transform"?: Hook<Partial<InSession>, { system: string[] }>;
  "experimental.chat.messages.transform"?: Hook<unknown, { messages: Message[] }>;
  "experimental.text.complete"?: Hook<InSession & { messageID: string }, { text: string }>;
}

/** Takes the method and the path, as in "GET /skill". */
export type Api = <Reply = unknown>(route: string, body?: object) => Promise<Reply>;

/** Through the client's transport, since the client that plugins get lacks some routes. */
export function createApi({ client }: PluginInput): Api {
  return async <Reply>(route: string, body?: object) => {
    const [method, url] = route.split(" ");
    const { data, response } = await client._client.request({ method, url, body });
    if (!response.ok) throw new Error(`OpenCode answered ${route} with HTTP ${response.status}`);
    return data as Reply;
  };
}

export function routeOf({ sessionID, messageID, id }: Part): string {
  return `/session/${sessionID}/message/${messageID}/part/${id}`;
}

/** Its id sorts after those of the message's own parts. */
export function textPart(sessionID: string, messageID: string, text: string, more?: Partial<Part>): Part {
  return { id: `prt_z${crypto.randomUUID().replaceAll("-", "")}`, sessionID, messageID, type: "text", text, ...more };
}
