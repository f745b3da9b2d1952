// The parts of DSH that we use, in any version. What is optional is missing from some.

import type { ToolDefinition, ToolRunContext } from "@deepseek-ai/dsh-tools";
import type { JsonObject } from "../../../lib/json.ts";

export type { ToolDefinition };
export type Dispose = () => void;
export type Execution = Omit<ToolRunContext, "agent"> & { agent?: Agent };

export interface Context {
  fiber: { entry?: LoaderRow };
  /** The profile's folder, as a URL. */
  baseUrl: string;
  tools: Tools;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  inject<Name extends keyof Services>(names: Name[], use: (ctx: Context & Pick<Services, Name>) => void): unknown;
  effect(start: () => () => void | Promise<void>): unknown;
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Dispose;
}

interface LoaderRow {
  options: { id: string; name: string };
  disabled: boolean;
  fiber?: { config: unknown };
}

interface Events {
  "agent/created"(event: { agent: Agent }): void;
  "agent/disposed"(event: { agent: Agent }): void;
  "agent/pre-step"(
    event: { agent: Agent; step: number; messages: Message[]; signal: AbortSignal },
    next: () => Promise<{ messages?: Message[] }>,
  ): unknown;
  "agent/turn-stopping"(event: { agent: Agent; signal: AbortSignal }): unknown;
  "llm/stream"(request: { sessionId?: string }, next: () => AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk>;
  "session/event"(session: Session, event: SessionEvent): void;
  "system-prompt/assemble"(
    assembly: { sections: { name: string; text: string }[] },
    context: { agent?: Agent },
    next: () => Promise<unknown>,
  ): unknown;
  "subagent/start"(child: { id: string }): void;
  "subagent/end"(child: { id: string }): void;
  "tools/code-dispatch-log"(dispatch: { name: string; content: Block[] }, next: () => unknown): unknown;
  "settings/updated"(): void;
  "settings/document-updated"(): void;
}

export interface Tools {
  register(definition: ToolDefinition): Dispose;
  guard(refuse: (execution: Execution) => string | undefined): Dispose;
  get(name: string, agent?: Agent): Shown | undefined;
  schemas?(agent: Agent): Shown[];
  getAll?(agent: Agent): readonly Shown[];
  execute(input: object): Promise<unknown>;
}

/** A tool as the model sees it. */
export interface Shown {
  name: string;
  description: string;
  parameters: JsonObject;
}

export interface ToolResult {
  isError: boolean;
  value?: unknown;
  error?: { message: string; info?: { code?: string } };
}

export interface Agent {
  id: string;
  ctx: Context;
  session: Session;
  status: string;
  inbox: { nextTurn: unknown[]; nextStep: unknown[] };
  steer(message: Message): void;
}

export interface Session {
  header: { version: number; cwd?: string; origin?: string; delegationDepth?: number };
}

export interface SessionEvent {
  type: string;
  data: {
    callId?: string;
    arguments?: string;
    args?: string;
    commandId?: string;
    name?: string;
    kind?: string;
    text?: string;
    subCallId?: string;
    content?: Block[];
    message?: Message;
  };
}

/** The chunk that ends a block carries it whole. */
export interface StreamChunk {
  block?: { type: string; id: string; name: string; arguments: string };
}

export interface Message {
  id: string;
  role: string;
  content: Block[];
  source: { kind: string; plugin?: string; callId?: string };
}

export interface Block {
  type: string;
  text?: string;
  content?: Block[];
}

export interface Services {
  acpAppStartup: unknown;
  agents: { list(): Agent[]; get(id: string): Agent | undefined };
  agentPresets: { composedPreset(agentContext: Context): string | undefined };
  approval: {
    config: { policy?: string };
    overrideOf(session: Session): string | undefined;
    request(
      request: { agent: Agent; toolName: string; callId: string; reason: string; signal: AbortSignal },
    ): Promise<string>;
  };
  clientModules: { clientPath(name: string): string | undefined; graph(): { batches?: unknown } };
  commands: { register(command: Command): Dispose };
  connection: {
    fetch?: { register(route: { path: string; methods: string[]; requestBody: string; fetch: unknown }): unknown };
    rpc: { handle(channel: string, handler: (endpoint: string, payload: never) => unknown, options: object): unknown };
  };
  credentials: {
    resolve(name: string): Promise<Variable | undefined>;
    set(name: string, value: string): Promise<void>;
    unset(name: string): Promise<void>;
  };
  dshHomePath(...segments: string[]): string;
  headlessStartup: { json?: boolean };
  hmr: { executing?: { exit(outside: () => void): void } };
  launchEnvironment: {
    get(name: string): Variable | undefined;
    getFrom(name: string, sources: string[]): Variable | undefined;
  };
  llm: Llm;
  loader: {
    await(): Promise<void>;
    entries(): Iterable<LoaderRow>;
    create(row: { name: string }): Promise<string>;
    remove(id: string): void;
  };
  profileContext: object;
  settings: {
    get?(namespace: string): unknown;
    register?(namespace: string, schema: unknown, options: { base: object }): { get(): Record<string, unknown> };
    update(rowId: string, values: object): Promise<void>;
  };
  skills: Skills;
  subagents: { waitForChildren?: unknown };
  systemPrompt: {
    section(section: { name: string; order: number; text(context: { agent?: Agent }): string }): Dispose;
  };
  userQuestions: {
    ask(request: { agent: Agent; signal: AbortSignal; questions: Question[] }): Promise<{ answers: Answer[] }>;
  };
  webServer: { tapIndex(transform: (html: string) => string): Dispose };
  workingDirectory: { get(session: Session): string };
}

interface Variable {
  value: string;
  source: string;
}

interface Command {
  name: string;
  description: string;
  input: { hint: string };
  handler(invocation: { commandId: string; rawInput: string }): Promise<{ kind: "success" | "error"; text: string }>;
}

interface Skills {
  register(skill: { name: string; description: string; source: "runtime"; content: string }): Dispose;
  list(view: object): Promise<{ name: string; description: string; invocation: { modelInvocable: boolean } }[]>;
  get(name: string, view: object): Promise<{ content: string } | undefined>;
}

export interface Question {
  id: string;
  header?: string;
  question: string;
  detail?: string;
  options?: { label: string }[];
}

export interface Answer {
  selected: string[];
  custom?: string;
}

export interface Llm {
  listProviders(): { id: string; name?: string }[];
  listModels(provider: string): Promise<{ id: string }[]>;
  listConfigurableProviders(): { provider: string; settingsNs: string; settingsPath: string[] }[];
  resolveModelInfo(
    provider: string,
    model: string,
    signal: AbortSignal,
  ): Promise<{ reasoning?: { efforts: { id: string }[] } }>;
  prepareCall(
    config: object,
    signal: AbortSignal,
  ): Promise<{ config: object; stream(options: object): AsyncIterable<Chunk> }>;
}

type Chunk =
  | { type: "text-delta"; text: string }
  | { type: "reasoning-delta" | "tool-call-delta" }
  | {
    type: "usage";
    usage: { inputTokens: number; outputTokens: number; cacheReadTokens?: number; cacheWriteTokens?: number };
  }
  | { type: "finish"; reason: { kind: string; failure?: { message: string; code: string } } };
