// Settings that DSH 0.2 leaves behind. DSH 0.1 kept them in one file for all profiles; 0.2 keeps them on a row, and
// imports that file just once, into one profile and by one row id. So each row takes over its own, and holds them
// in force until DSH has stored them or the user has set something else.

import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { settingsToClear } from "../../core/changes.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import type { StoredSettings } from "../../core/settings.ts";
import { writeAtomically } from "../../lib/files.ts";
import { textAt } from "../../lib/homes.ts";
import { isObject, tryParse } from "../../lib/json.ts";
import { dataPathOf, PATCH, type Place, rowIdsOf } from "./names.ts";

interface State {
  version: 1;
  /** The plugin's section of DSH 0.1's file, when it was last looked at. */
  seen: StoredSettings;
  /** The values that are in force but not on the row, and what the row had then. */
  pending: StoredSettings;
  row: StoredSettings;
  /** The row had settings of its own that were newer. */
  passedOver: boolean;
}

export class CarryOver {
  readonly #plugin: Plugin;
  readonly #path: string;
  #state: State;
  #isSaved: boolean;

  /** Undefined when there is nothing to carry. Writes nothing. */
  static async find(plugin: Plugin, place: Place, row: StoredSettings): Promise<CarryOver | undefined> {
    const path = join(place.home, ...dataPathOf(plugin), "carried", basename(place.profile), `${place.rowId}.json`);
    const saved = tryParse(textAt(path)) as State | undefined;
    const seen = await oldSettings(plugin, place.home);
    if (saved && (isEmpty(seen) || same(seen, saved.seen))) return new CarryOver(plugin, path, saved, true);

    const passedOver = !isEmpty(row) && wasEditedSinceUpgrade(place);
    const fromOtherRow = isEmpty(row) && !saved ? await otherRowSettings(plugin, place) : undefined;
    const pending = fromOtherRow ?? (passedOver ? {} : seen);
    if (isEmpty(seen) && isEmpty(pending)) return undefined;
    const differs = Object.keys(seen).some((key) => !same(seen[key], row[key]));
    return new CarryOver(plugin, path, { version: 1, seen, pending, row, passedOver: passedOver && differs }, false);
  }

  private constructor(plugin: Plugin, path: string, state: State, isSaved: boolean) {
    this.#plugin = plugin;
    this.#path = path;
    this.#state = state;
    this.#isSaved = isSaved;
  }

  get passedOver(): boolean {
    return this.#state.passedOver;
  }

  /** What still lies over `row`. A value stops for good once the row has it, or the row's own has changed. */
  pendingOver(row: StoredSettings): StoredSettings {
    const { pending, row: before } = this.#state;
    const changed = Object.keys({ ...before, ...row }).filter((key) => !same(before[key], row[key]));
    const cleared = changed.flatMap((key) =>
      settingsToClear(this.#plugin.fields[key], pending[key] ?? before[key], row[key])
    );
    const left = Object.entries(pending)
      .filter(([key, value]) => !same(value, row[key]) && !changed.includes(key) && !cleared.includes(key));
    if (left.length < Object.keys(pending).length) {
      this.#state = { ...this.#state, pending: Object.fromEntries(left), row };
      this.#isSaved = false;
    }
    return this.#state.pending;
  }

  save(): void {
    if (!this.#isSaved) writeAtomically(this.#path, JSON.stringify(this.#state));
    this.#isSaved = true;
  }
}

/** DSH 0.1's settings file, and what DSH 0.2 renames it to. */
export function oldSettingsPaths(home: string): [current: string, imported: string] {
  return [join(home, "settings.yaml"), join(home, "settings.yaml.imported")];
}

export async function oldSettings(plugin: Plugin, home: string): Promise<StoredSettings> {
  const name = packageName(plugin);
  const path = oldSettingsPaths(home).find((path) => textAt(path).includes(name));
  const sections = path && (await import("./yaml.ts")).readYaml(path);
  return isObject(sections) && isObject(sections[name]) ? sections[name] : {};
}

/** What was saved while the plugin came from its other package. */
async function otherRowSettings(plugin: Plugin, { profile, rowId }: Place): Promise<StoredSettings | undefined> {
  const [path, otherId] = [join(profile, PATCH), rowIdsOf(plugin).find((id) => id !== rowId) ?? ""];
  if (!textAt(path).includes(otherId)) return undefined;
  const config = (await import("./yaml.ts")).readPatch(path).findLast(({ id, config }) => id === otherId && config)
    ?.config;
  return isObject(config) && !isEmpty(config) ? config : undefined;
}

/** Renaming a file sets its `ctime`, which so dates the upgrade. */
function wasEditedSinceUpgrade({ home, profile }: Place): boolean {
  const [current, imported] = oldSettingsPaths(home);
  if (existsSync(current) || !existsSync(imported)) return false;
  return (statSync(join(profile, PATCH), { throwIfNoEntry: false })?.mtimeMs ?? 0) >= statSync(imported).ctimeMs;
}

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function isEmpty(values: StoredSettings): boolean {
  return Object.keys(values).length === 0;
}
