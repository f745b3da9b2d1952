// One plugin's settings: a form that holds the edits until they are saved, and says what came of saving.
/** @jsx h */

import type { Field } from "../../../core/fields.ts";
import { messageOf, PluginError } from "../../../lib/errors.ts";
import type { Text } from "../../../lib/language.ts";
import { type Choices, FieldRow } from "./controls.tsx";
import { differs, type Draft, draftOf, withEdit } from "./draft.ts";
import { say, useLanguage } from "./language.ts";
import { type Child, h, useEffect, useState } from "./react.ts";
import { save } from "./save.ts";
import type { Dsh, PluginCards, Saved, Values } from "./types.ts";
import { noticesOf } from "./versions.ts";

interface Props {
  plugin: PluginCards;
  dsh: Dsh;
}

const SAVING = { en: "Saving…", zh: "保存中…" };
const SAVED = { en: "Saved", zh: "已保存" };
const STALE = {
  en: "Not saved: the settings changed elsewhere. Check them and save again.",
  zh: "未保存：设置已在别处更改，请核对后再保存。",
};

export function SettingsCard({ plugin, dsh, open }: Props & { open: boolean }): Child {
  useLanguage();
  return (
    <details className="tp tp-settings" open={open} aria-label={say(plugin.title)}>
      <summary>
        <div>
          <b>{say(plugin.title)}</b>
          <div className="tp-note">{say(plugin.description)}</div>
        </div>
      </summary>
      <Form plugin={plugin} dsh={dsh} />
    </details>
  );
}

function Form({ plugin, dsh }: Props): Child {
  const [loaded, setLoaded] = useState<Choices | undefined>(undefined);
  /** What was saved when the edits began, once a save has not gone through. */
  const [earlier, setEarlier] = useState<Saved | undefined>(undefined);
  const [edits, setEdits] = useState<Values>({});
  const [notice, setNotice] = useState<Text | undefined>(undefined);
  const reload = (): Promise<void> => load(plugin, dsh).then(setLoaded);
  useEffect(() => void reload().catch((error) => setNotice(failure("Cannot load", "无法读取", error))), []);

  const status = (
    <div role="status" className={notice === SAVED || notice === SAVING ? "tp-note" : "tp-problem"}>{say(notice)}</div>
  );
  if (!loaded) return <div className="tp-foot">{status}</div>;

  const { section } = loaded;
  const notices = noticesOf(section);
  const alerts = notices.map(({ text }) => (
    <div key={text.en} role="alert" className="tp-field tp-problem">{say(text)}</div>
  ));
  if (notices.some(({ idle }) => idle)) return alerts;

  const draft = draftOf(plugin.fields, loaded, edits);
  const { changes, faulty, keyChanges, chosenAgain } = draft;
  const isDirty = Object.keys(changes).length + faulty.length + keyChanges.length + chosenAgain.length > 0;
  const canSave = isDirty && faulty.length === 0 && notice !== SAVING;

  function stage(next: Values): void {
    if (notice === SAVING) return;
    setEdits(next);
    if (Object.keys(next).length === 0) setEarlier(undefined);
    setNotice(undefined);
  }

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    if (!canSave) return;
    setNotice(SAVING);
    const outcome = await save(dsh, plugin, loaded!, draft)
      .then((saved) => saved ? SAVED : STALE, (error) => failure("Saving failed", "保存失败", error));
    // If DSH has gone away, the next save finds these values out of date.
    await reload().catch(() => {});
    if (outcome === SAVED) setEdits({});
    setEarlier(outcome === SAVED ? undefined : earlier ?? loaded);
    setNotice(outcome);
  }

  return (
    <form onSubmit={onSubmit}>
      {alerts}
      {Object.entries(plugin.fields).filter(([key]) => draft.shown.includes(key)).map(([key, field]) => (
        <FieldRow
          key={key}
          name={key}
          field={field}
          draft={draft}
          choices={loaded}
          typed={draft.typed[key]}
          conflict={earlier && conflictOf(key, draft, earlier, loaded)}
          onEdit={(value) => stage(withEdit(plugin.fields, loaded, edits, key, value))}
        />
      ))}
      <div className="tp-foot">
        {status}
        {/* Not `disabled`, which would take the keyboard's focus away after a save. */}
        <button type="button" aria-disabled={!isDirty} onClick={() => stage({})}>
          {say({ en: "Discard", zh: "放弃修改" })}
        </button>
        <button type="submit" aria-disabled={!canSave}>{say({ en: "Save", zh: "保存" })}</button>
      </div>
    </form>
  );
}

async function load(plugin: PluginCards, dsh: Dsh): Promise<Choices> {
  const has = (kind: Field["kind"]): boolean => Object.values(plugin.fields).some((field) => field.kind === kind);
  const section = await dsh.section(plugin);
  const [inForce, presets, services] = await Promise.all([
    // A copy that stands by has nobody to answer.
    noticesOf(section).some(({ idle }) => idle) ? { keys: {}, variables: {} } : dsh.ask(plugin, "inForce"),
    has("presets") ? dsh.presets() : [],
    // Without the list, the other settings can still be changed.
    has("service") ? dsh.services().catch(() => []) : [],
  ]);
  return { section, ...inForce, presets, services };
}

/** What saving again would overwrite. */
function conflictOf(
  key: string,
  { changes, targets, keyChanges }: Draft,
  earlier: Saved,
  now: Saved,
): Text | undefined {
  if (key in targets) {
    const names = keyChanges.filter(({ variable, seen }) => seen !== earlier.keys[variable]?.digest)
      .map(({ variable }) => variable).join(", ");
    return names ? { en: `${names} was changed elsewhere.`, zh: `${names} 已在别处更改。` } : undefined;
  }
  const value = now.section.value[key];
  if (!(key in changes) || !differs(value, earlier.section.value[key])) return undefined;
  const shown = [value].flat().join(", ");
  return { en: `Saved elsewhere: ${shown || "(empty)"}`, zh: `别处已保存为：${shown || "（空）"}` };
}

function failure(en: string, zh: string, error: unknown): Text {
  const cause = error instanceof PluginError ? error.forUser : undefined;
  return { en: `${en}: ${cause?.en ?? messageOf(error)}`, zh: `${zh}：${cause?.zh ?? messageOf(error)}` };
}
