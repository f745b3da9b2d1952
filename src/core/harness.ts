// A harness is one value. Whatever takes more than a line sits behind a loader, so that the others never pay for it.

import type { KeyObject } from "node:crypto";
import type { Contents, Files } from "../lib/generated.ts";
import type { Json, JsonObject } from "../lib/json.ts";
import type { Bundle } from "./bundle.ts";
import type { Command, Options } from "./command.ts";
import type { Headless } from "./headless.ts";
import type { Call, Host } from "./host.ts";
import type { Installer } from "./installer.ts";
import type { Login, OpenLogin } from "./login.ts";
import type { Plugin } from "./plugin.ts";
import type { Room } from "./user.ts";

export interface Harness {
  id: string;
  title: string;
  /** Where the harness loads the file itself, and calls its default export. */
  embed?: {
    matches(argument: object): boolean;
    /** What the harness reads off that export before it calls it. */
    properties?(plugin: Plugin): PropertyDescriptorMap;
    /** `fileHost` is for a harness that keeps no settings of its own: it reads the settings file. */
    load(fileHost: () => Promise<Host>): Promise<Mount>;
  };
  /** Where it is an MCP client: what its requests add to a call. */
  dialect?: {
    matches(request: McpRequest): boolean;
    /** For the server's `experimental` capabilities. */
    capabilities?: JsonObject;
    /** A file in the installed plugin's folder, if the harness starts the server there and not in the workspace. */
    pluginFolderMark?: string;
    /** What a prompt's message may fill, if the harness does not scroll it. */
    promptRoom?: Room;
    /** When it cancels a call by default, if it then gives the same reason as for an interrupt. */
    callLimitMs?: number;
    load(): Promise<(plugin: Plugin, host: Host) => Dialect>;
  };
  /** Drives its command line for one task. */
  headless?(plugin: Plugin, bundle: Bundle): Promise<Headless>;
  installer?: { options?: Options; load(): Promise<Installer> };
  /** Where a model can be asked through the harness's own login. */
  login?(): Promise<OpenLogin>;
  /** Set where `login` can send only from inside the harness, whose calls then lend the working one. */
  loginOnlyInside?: boolean;
  loginVariables?: Login["variables"];
  /** What to use in place of `config`, if the harness does not read that file. */
  ownSettings?: string;
  /** Whether this user has the harness, and so should hear of `ownSettings`. */
  isPresent?(): boolean;
  /** The plugin's data folders, if the harness has its own. */
  dataDirs?(plugin: Plugin): string[] | Promise<string[]>;
  commands?(plugin: Plugin): Command[];
  /** Loads `./build.ts`, which the bundler leaves out of the built files. */
  build?(): Promise<Builder>;
}

/** Takes the arguments that the harness passed, and returns what it expects. */
export type Mount = (plugin: Plugin, bundle: Bundle, ...passed: never[]) => unknown;

export interface McpRequest {
  /** The client's `initialize` parameters. */
  client: JsonObject;
  meta: JsonObject;
}

export interface Dialect {
  /** Adds the conversation, and whatever else the harness lends. */
  call(base: Omit<Call, "conversation">, request: McpRequest): Call;
  /** Answers one of the harness's hooks, which call the tool `HOOK_TOOL`. */
  hook?(input: unknown, base: Omit<Call, "conversation">, request: McpRequest): Promise<JsonObject>;
}

export const HOOK_TOOL = "hook";

export interface Builder {
  /** Goes into the built file, as `Bundle.assets[id]`. */
  asset?(source: Source, project: Project): Promise<Json>;
  /** Those of the harness's own files that this plugin never reaches, by their path in its folder. */
  unusedFiles?(plugin: Plugin): string[];
  /** Files that make the repository itself installable, by their path from its root. */
  repositoryFiles?(built: Built[], project: Project): Files | Promise<Files>;
  /** One plugin's further files in a release. */
  downloads?(built: Built, project: Project, signer: Signer): Contents;
  /** A line for `keygen`, if the harness wants the public key in a form of its own. */
  describeKey?(publicKey: KeyObject): string;
}

export interface Project {
  root: string;
  version: string;
  license: string;
}

export interface Source {
  plugin: Plugin;
  folder: string;
  schemas: Bundle["schemas"];
}

export interface Built extends Source {
  /** Those of `dist/<id>/`. */
  files: Files;
}

export interface Signer {
  key: KeyObject;
  keyId: string;
  publisher: string;
}
