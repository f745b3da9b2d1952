// A model through Claude Code's own login, with no tools and nothing of the user's but the request.

import { homedir } from "node:os";
import { loginError, neverConnected } from "../../core/login-failure.ts";
import { endingFor, MAX_REPLY_MS, type ModelEvent, type ModelRequest, type ModelService } from "../../core/models.ts";
import { launchEnvironment } from "../../lib/environment.ts";
import { listAt, objectAt } from "../../lib/json-at.ts";
import { type JsonObject, tryParse } from "../../lib/json.ts";
import { endpointOf } from "../../lib/urls.ts";
import { type Child, startChild, userMessage } from "./child.ts";

/** The first that was seen to obey all that follows. An older one would ignore some of it in silence. */
const OLDEST_VERSION = "2.1.358";
const EFFORTS = ["low", "medium", "high", "xhigh", "max"];
const EXTRA_BODY = "CLAUDE_CODE_EXTRA_BODY";

const FLAGS = [
  "--safe-mode",
  // The user's settings may hold the login and its address.
  "--setting-sources=user",
  "--tools=",
  "--disable-slash-commands",
  "--include-partial-messages",
  // The first reply spends this, so one that is empty, cut short or broken off is not followed by another request.
  "--max-budget-usd=0.000000001",
  "--max-turns=1",
];

const SWITCHES: Record<string, string> = Object.fromEntries([
  ...["ATTACHMENTS", "ADVISOR_TOOL", "NONSTREAMING_FALLBACK", "REFUSAL_FALLBACK", "REFUSAL_RETRY"]
    .map((name) => [`CLAUDE_CODE_DISABLE_${name}`, "1"]),
  // The caller has a limit of its own.
  ...["API", "CLAUDE_STREAM_FIRST_BYTE", "CLAUDE_STREAM_IDLE", "CLAUDE_BYTE_STREAM_IDLE"]
    .map((name) => [`${name}_TIMEOUT_MS`, `${MAX_REPLY_MS}`]),
  ["CLAUDE_CODE_NO_MODEL_FALLBACK", "1"],
  ["CLAUDE_CODE_MAX_RETRIES", "0"],
]);

export async function openLogin(signal: AbortSignal): Promise<ModelService> {
  const child = start([], signal);
  const endpoint = await greet(child).finally(child.stop);
  return { endpoint, stream: (request, signal) => stream(endpoint, request, signal) };
}

function start(args: string[], signal: AbortSignal): Child {
  return startChild([...FLAGS, ...args], signal, { cwd: homedir(), env: SWITCHES });
}

/** Returns where its requests go. */
async function greet(child: Child, system?: string): Promise<string> {
  const { claude_code_version: version = 0, account } = await child.ask("initialize", {
    systemPrompt: system && [system],
  });
  if (`${version}`.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0) {
    throw new Error(`it is older than ${OLDEST_VERSION}. Run \`claude update\``);
  }
  const { apiProvider, tokenSource, apiKeySource } = objectAt(account);
  const isDirect = apiProvider === "firstParty";
  if (isDirect && tokenSource === "none" && !apiKeySource) {
    throw new Error("it is not signed in. Run `claude auth login`");
  }
  const rows = listAt(await child.ask("get_status"), "sections").flatMap((section) => listAt(section, "rows"));
  const { value } = objectAt(rows.find((row) => / URL$/.test(`${objectAt(row).label}`)));
  if (!value && !isDirect) return `Claude Code at ${apiProvider}`;
  return `Claude Code at ${endpointOf(String(value ?? "https://api.anthropic.com"))}`;
}

async function* stream(endpoint: string, request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
  const effort = request.thinkLeast ? "low" : request.effort;
  const prompt = request.prompt.toWellFormed();
  request.setSent?.(false);
  // It would ignore another in silence.
  if (effort && !EFFORTS.includes(effort)) throw new Error(`Claude Code's efforts are ${EFFORTS.join(", ")}`);
  const child = start([`--model=${request.model}`, ...effort ? [`--effort=${effort}`] : []], signal);
  try {
    if (await greet(child, request.system) !== endpoint) throw new Error("Claude Code's address has just changed");
    const variables = await confine(child, prompt, request.maxTokens);
    request.setSent?.(true);
    child.send(userMessage([prompt], true));
    yield* eventsOf(child, variables, request);
  } finally {
    child.stop();
  }
}

/**
 * Whatever is switched off, Claude Code adds the user's email address, folder, system, language and output style to
 * the messages. So these are replaced whole, through its own setting for a request's body. Returns its variables.
 */
async function confine(child: Child, prompt: string, maxTokens: number | undefined): Promise<JsonObject> {
  const variables = async (): Promise<JsonObject> => objectAt(await child.ask("get_settings"), "effective", "env");
  const before = { ...launchEnvironment(), ...await variables() } as JsonObject;
  const body = { ...objectAt(tryParse(`${before[EXTRA_BODY]}`)), messages: [{ role: "user", content: prompt }] };
  const env: Record<string, string> = {
    ...SWITCHES,
    ...(maxTokens && { CLAUDE_CODE_MAX_OUTPUT_TOKENS: `${maxTokens}` }),
    [EXTRA_BODY]: JSON.stringify({ ...body, tools: [] }),
  };
  // These outrank the user's settings, but not an administrator's.
  await child.ask("apply_flag_settings", { settings: { env } });
  if ((await variables())[EXTRA_BODY] === env[EXTRA_BODY]) return before;
  throw new Error("Claude Code's managed settings would let it add text of its own to the request");
}

async function* eventsOf(child: Child, variables: JsonObject, request: ModelRequest): AsyncIterable<ModelEvent> {
  let isAnswered = false;
  let [line, ending]: [JsonObject, ModelEvent?] = [{}];
  while ((line = await child.next()).type !== "result") {
    const { type, text, stop_reason: reason } = objectAt(line, "event", "delta");
    isAnswered ||= line.type === "stream_event";
    if (type === "text_delta") yield { type: "text", text: `${text}` };
    if (type === "thinking_delta") yield { type: "thinking" };
    const { type: block = "text" } = objectAt(line, "event", "content_block");
    if (!/^text$|thinking$/.test(`${block}`)) yield { type: "unread", kind: `${block}` };
    if (reason) ending = endingFor(`${reason}`);
  }
  if (!ending) {
    const words = `${line.result ?? "its reply did not come to an end"}`;
    const status = Number(line.api_error_status) || undefined;
    if (!isAnswered && !status && neverConnected(words)) request.setSent?.(false);
    throw loginError("Claude Code", { words, status, secrets: secretsIn(variables) });
  }
  const usage = objectAt(Object.values(objectAt(line.modelUsage))[0]);
  const sum = (...keys: string[]): number => keys.reduce((sum, key) => sum + Number(usage[`${key}Tokens`] ?? 0), 0);
  const input_tokens = sum("input", "cacheReadInput", "cacheCreationInput");
  yield { type: "usage", usage: { input_tokens, output_tokens: sum("output") } };
  yield ending;
}

function secretsIn(variables: JsonObject): string[] {
  return Object.entries(variables).filter(([name]) => /^(ANTHROPIC|CLAUDE|AWS)_.*(KEY|TOKEN|HEADERS)$/.test(name))
    .flatMap(([, value]) => `${value}`.match(/\S{8,}/g) ?? []);
}
