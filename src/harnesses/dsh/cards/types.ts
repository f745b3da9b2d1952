// What the cards are given: a plugin's data from the build, and DSH as versions.ts presents it.

import type { Fields } from "../../../core/fields.ts";
import type { ToolCards } from "../../../core/views.ts";
import type { Text } from "../../../lib/language.ts";
import type { InForce, PluginMethods, Report } from "../card-calls.ts";
import type { Notice } from "../notices.ts";

export interface PluginCards {
  name: string;
  rowId: string;
  title: Text;
  description: Text;
  fields: Fields;
  tools: ToolCards;
  /** The name of its chat command. */
  command?: string;
}

export type Values = Record<string, unknown>;

/** One plugin's settings as DSH holds them. */
export interface Section {
  ns: string;
  value: Values;
  /** What the plugin's row gives, beneath the user's choices. */
  base?: Values;
  revision: number;
  schema?: { refs?: Record<string, { meta?: { notices?: Notice[] } }> };
}

/** All that a card has read of what is saved. */
export interface Saved extends InForce {
  section: Section;
}

/** With that, what the plugin makes of it, and what DSH offers to choose from. */
export interface Loaded extends Saved, Report {
  presets: Named[];
  services: Service[];
}

export interface Named {
  id: string;
  name?: string;
}

export interface Service extends Named {
  models: Named[];
}

/** Each call rejects when DSH refuses it. */
export interface Dsh {
  section(plugin: PluginCards): Promise<Section>;
  /** Saves in one step, unless the section has changed since it was read. `undefined` empties a setting. */
  write(section: Section, changes: Values): Promise<Section>;
  /** Calls the running plugin. A failure of its own rejects as a `PluginError`, with any wording for people. */
  ask<Method extends keyof PluginMethods>(
    plugin: PluginCards,
    method: Method,
    ...input: Parameters<PluginMethods[Method]>
  ): Promise<Awaited<ReturnType<PluginMethods[Method]>>>;
  presets(): Promise<Named[]>;
  services(): Promise<Service[]>;
}

/** DSH's context in the browser. */
export interface Context {
  slots: {
    /** Waits for the slot to exist. */
    inject(name: string, register: () => () => void): unknown;
    register(seat: Seat, component: unknown): () => void;
  };
  get<Service>(name: string): Service | undefined;
  inject(names: string[], use: (ctx: Context) => void): { dispose(): unknown };
  effect(start: () => () => void): unknown;
}

export interface Seat {
  name: string;
  key?: string;
  id?: string;
  order?: number;
  /** Orders the seats of a slot that goes by `key`. */
  priority?: number;
  label?(): string;
}

export interface Locale {
  getSnapshot(): { active: string };
  subscribe(listener: () => void): () => void;
  /** The lookup gives back its key when it has no text. */
  bind(namespace: string): (key: string) => string;
}
