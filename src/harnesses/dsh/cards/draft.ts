// What a form's unsaved edits amount to: the values to show, the settings to write and the changes to keys.

import { settingsToClear } from "../../../core/changes.ts";
import { readField } from "../../../core/field-kinds.ts";
import {
  defaultOf,
  type Field,
  type Fields,
  holds,
  isBlank,
  type SecretField,
  secretsOf,
} from "../../../core/fields.ts";
import { addressOf, type KeyTarget, targetOf } from "../../../core/key-rule.ts";
import { valuesOf } from "../../../core/settings.ts";
import type { KeyChange, KeyEdit } from "../card-calls.ts";
import type { Saved, Values } from "./types.ts";

export interface Draft {
  /** What each control holds, before it is checked. A secret's is a `KeyEdit`, if any. */
  typed: Values;
  /** What each setting would be. Undefined when it is invalid, or empty with no default. */
  values: Values;
  shown: string[];
  faulty: string[];
  /** `undefined` empties a setting. Never holds a secret. */
  changes: Values;
  /** Options that were picked though they are saved already. A default needs no confirming. */
  chosenAgain: string[];
  /** By secret field. */
  targets: Record<string, KeyTarget>;
  /** Those of providers that are no longer picked too. */
  keyChanges: KeyChange[];
  /** The fields that saving would change, or that stand in its way. */
  unsaved: string[];
}

/** Adds what the user typed or picked. A key or an address is filed under the provider that it was typed for. */
export function withEdit(fields: Fields, saved: Saved, edits: Values, key: string, value: unknown): Values {
  const next = { ...edits, [slotOf(fields, key, valuesOf(fields, { ...saved.section.value, ...edits }))]: value };
  // A confirmation holds for the address that was shown with it.
  const field = fields[key];
  const address = value === true && field?.kind === "secret" && draftOf(fields, saved, edits).targets[key]?.address;
  return address ? withEdit(fields, saved, edits, key, { address }) : next;
}

export function draftOf(fields: Fields, saved: Saved, edits: Values): Draft {
  const stored = saved.section.value;
  const typed = typedOf(fields, stored, edits);
  const [before, values] = [valuesOf(fields, stored), valuesOf(fields, typed)];
  const draft: Draft = {
    typed,
    values,
    shown: [],
    faulty: [],
    changes: {},
    chosenAgain: [],
    targets: {},
    keyChanges: [],
    unsaved: [],
  };

  for (const [key, field] of Object.entries(fields)) {
    // A faulty saved value stops the plugin, so it must be within reach even where it does not apply.
    const wasFaulty = isFaulty(field, stored[key]);
    if (!holds(field.shownWhen, values) && !wasFaulty) continue;
    draft.shown.push(key);
    if (field.kind === "secret") continue;
    if (isFaulty(field, typed[key])) draft.faulty.push(key);
    else if (wasFaulty || differs(before[key], values[key])) {
      draft.changes[key] = isBlank(typed[key]) ? undefined : values[key];
    } else if (key in edits && isListed(field) && values[key] !== defaultOf(field)) draft.chosenAgain.push(key);
  }
  for (const [key, field] of secretsOf(fields)) addKeyChanges(draft, fields, saved, edits, key, field);
  draft.unsaved.push(...Object.keys(draft.changes), ...draft.faulty, ...draft.chosenAgain);
  draft.faulty.sort((a, b) => draft.shown.indexOf(a) - draft.shown.indexOf(b));
  return draft;
}

function addKeyChanges(
  draft: Draft,
  fields: Fields,
  saved: Saved,
  edits: Values,
  key: string,
  field: Field & SecretField,
): void {
  const { variable } = field;
  const picks = typeof variable === "string"
    ? [{}]
    : Object.keys(variable.names).map((name) => ({ [variable.by]: name }));
  for (const pick of picks) {
    const typed = typedOf(fields, saved.section.value, { ...edits, ...pick });
    const target = targetOf(fields, field, typed, (name) => saved.variables[name]);
    const raw = typed[key];
    const { digest: seen, isOurs } = saved.keys[target.variable] ?? {};
    const confirmed = addressOf((raw as { address?: string } | null)?.address);
    const isConfirmed = !!confirmed && confirmed === target.address;
    const edit = (isConfirmed || (raw === null && isOurs ? null : readField(field, raw))) as KeyEdit | undefined;
    if (edit !== undefined) {
      draft.keyChanges.push({ variable: target.variable, edit, address: target.address, seen });
      draft.unsaved.push(key);
    }
    if (typeof raw === "string" && isFaulty(field, raw)) draft.faulty.push(key);
    if (Object.entries(pick).some(([by, name]) => draft.values[by] !== name)) continue;
    draft.targets[key] = target;
    draft.typed[key] = typeof raw === "string" ? raw : edit;
  }
}

/** Nothing is cleared by picking, so that looking at another provider and coming back changes nothing. */
function typedOf(fields: Fields, stored: Values, edits: Values): Values {
  const [before, picked] = [valuesOf(fields, stored), valuesOf(fields, { ...stored, ...edits })];
  const cleared = Object.keys(fields).flatMap((key) => settingsToClear(fields[key], before[key], picked[key]));
  return Object.fromEntries(
    Object.entries(fields).map(([key, { kind }]) => {
      const slot = slotOf(fields, key, picked);
      if (slot in edits || kind === "secret") return [key, edits[slot]];
      return [key, cleared.includes(key) ? "" : edits[slotOf(fields, key, before)] ?? stored[key]];
    }),
  );
}

function slotOf(fields: Fields, key: string, values: Values): string {
  const field = fields[key];
  const owner = field?.kind === "secret" && typeof field.variable !== "string"
    ? field.variable.by
    : Object.entries(fields).find(([, other]) => other.kind === "choice" && other.clears?.includes(key))?.[0];
  return owner ? `${key} of ${values[owner]}` : key;
}

/** A choice whose options need explaining is a list, in which picking the saved option again counts as choosing it. */
export function isListed(field: Field): boolean {
  return field.kind === "choice" && Object.values(field.options).some(({ hint }) => hint);
}

export function differs(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

function isFaulty(field: Field, raw: unknown): boolean {
  return !isBlank(raw) && readField(field, raw) === undefined;
}
