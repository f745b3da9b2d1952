// The model provider that the user's Codex is set up with, and the address to which it sends.

import * as v from "valibot";
import { launchVariable } from "../../../lib/environment.ts";
import { messageOf } from "../../../lib/errors.ts";
import { textAt } from "../../../lib/homes.ts";
import { isObject, tryParse } from "../../../lib/json.ts";
import { askCodex } from "../app-server.ts";
import { codexPath } from "../names.ts";

const CHATGPT_URL = "https://chatgpt.com/backend-api/codex";
const API_URL = "https://api.openai.com/v1";

const Name = v.nullish(v.string());
const Names = v.nullish(v.record(v.string(), v.string()));
const Table = v.looseObject({
  base_url: Name,
  env_key: Name,
  experimental_bearer_token: Name,
  requires_openai_auth: v.nullish(v.boolean()),
  http_headers: Names,
  env_http_headers: Names,
  query_params: Names,
});
const Configuration = v.object({
  model_provider: v.nullish(v.string(), "openai"),
  model_providers: v.nullish(v.record(v.string(), Table), {}),
  openai_base_url: Name,
  chatgpt_base_url: Name,
  cli_auth_credentials_store: v.nullish(v.string(), "file"),
});
type Configuration = v.InferOutput<typeof Configuration>;
type Table = v.InferOutput<typeof Table>;

export interface Provider {
  /** As under `model_providers`. It may hold a key, so it goes to Codex over a pipe and is never written. */
  table: Table & { base_url: string };
  /** Where the account is looked up, if the user has moved that. */
  accountUrl?: string;
}

/** Asking takes a start of Codex, and each call looks several times. */
let known: { file: string; configuration: Configuration } | undefined;

export async function findProvider(signal: AbortSignal): Promise<Provider> {
  const configuration = await readConfiguration(signal);
  const { model_provider: id, model_providers: tables, cli_auth_credentials_store: store } = configuration;
  const table = id === "openai" ? builtInTable(configuration) : tables[id];
  if (!table || !(table.base_url || table.requires_openai_auth)) {
    throw new Error(`its provider ${id} names no base_url, so the destination cannot be shown`);
  }
  if (table.env_key) assertKeyArrives(table.env_key);
  else if (table.requires_openai_auth && !table.experimental_bearer_token) assertLoginIsFile(store);
  const base_url = table.base_url ?? (isChatGptLogin() ? CHATGPT_URL : API_URL);
  if (!URL.canParse(base_url)) throw new Error(`the base_url of its provider ${id} is not a URL`);
  return { table: { ...table, base_url }, accountUrl: configuration.chatgpt_base_url ?? undefined };
}

/** Each word that may be a credential of this provider, for keeping it out of a message. */
export function secretsOf({ table }: Provider): string[] {
  const variables = [table.env_key ?? "", ...Object.values(table.env_http_headers ?? {})];
  return [
    textAt(codexPath("auth.json")),
    textAt(codexPath(".env")).replace(/^[^=\n]*=/gm, ""),
    table.experimental_bearer_token,
    ...Object.values({ ...table.http_headers, ...table.query_params }),
    ...variables.map((name) => launchVariable(name)),
  ].join(" ").match(/[^\s"',]{8,}/g) ?? [];
}

/** With no folder named, so that no project's configuration can move the destination. */
async function readConfiguration(signal: AbortSignal): Promise<Configuration> {
  const file = codexPath() + textAt(codexPath("config.toml"));
  if (known?.file === file) return known.configuration;
  const reply = await askCodex("config/read", {}, signal).catch((error) => {
    throw new Error(`it could not be asked (${messageOf(error)}). Check that \`codex\` starts`);
  });
  const parsed = v.safeParse(v.object({ config: Configuration }), reply);
  if (!parsed.success) throw new Error("this version describes its providers in a way that is not known");
  known = { file, configuration: parsed.output.config };
  return known.configuration;
}

/** Spelled out, since Codex lets nobody turn off the retries of the one that is built in. */
function builtInTable({ openai_base_url }: Configuration): Table {
  return {
    name: "OpenAI",
    base_url: openai_base_url,
    requires_openai_auth: true,
    env_http_headers: { "OpenAI-Organization": "OPENAI_ORGANIZATION", "OpenAI-Project": "OPENAI_PROJECT" },
  };
}

function assertKeyArrives(variable: string): void {
  const isInFile = textAt(codexPath(".env")).split("\n").some((line) =>
    line.replace(/^\s*(export\s+)?/, "").split(/\s*=/)[0] === variable
  );
  if (isInFile || launchVariable(variable)?.trim()) return;
  throw new Error(
    `its provider's key is in ${variable}, which did not reach this plugin. ` +
      `Put ${variable}=<key> in ${codexPath(".env")}`,
  );
}

function assertLoginIsFile(store: string): void {
  const hasFile = textAt(codexPath("auth.json")) !== "";
  if (store === "file" && !hasFile) throw new Error("it is not signed in. Run `codex login`");
  // With "auto", the file is there only where the keyring failed.
  if (store === "file" || (store === "auto" && hasFile)) return;
  throw new Error(
    "its login is not in a file, and a keyring's works only together with your instruction files and skills. " +
      `Set cli_auth_credentials_store = "file" in ${codexPath("config.toml")} and run \`codex login\``,
  );
}

function isChatGptLogin(): boolean {
  const login = tryParse(textAt(codexPath("auth.json")));
  if (!isObject(login)) return false;
  return login.auth_mode ? login.auth_mode !== "apikey" : !login.OPENAI_API_KEY;
}
