// One plugin's settings: a form that holds the edits until they are saved, and says what came of saving.
/** @jsx h */

import { settingsToClear } from "../../../core/changes.ts";
import { type Field, secretsOf, variablesOf } from "../../../core/fields.ts";
import { messageOf } from "../../../lib/errors.ts";
import type { Text } from "../../../lib/language.ts";
import { type Choices, FieldRow } from "./controls.tsx";
import { draftOf } from "./draft.ts";
import { say, useLanguage } from "./language.ts";
import { type Child, h, useEffect, useState } from "./react.ts";
import { save } from "./save.ts";
import type { Dsh, PluginCards, Section, Values } from "./types.ts";
import { noticesOf } from "./versions.ts";

interface Props {
  plugin: PluginCards;
  dsh: Dsh;
}

type Loaded = Choices & { section: Section };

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
  const [loaded, setLoaded] = useState<Loaded | undefined>(undefined);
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

  const draft = draftOf(plugin.fields, section.value, edits);
  const { changes, faulty, secrets } = draft;
  const isDirty = Object.keys(changes).length + faulty.length > 0 ||
    Object.values(secrets).some(({ value, removed }) => value || removed);
  const canSave = isDirty && faulty.length === 0 && notice !== SAVING;

  function stage(next: Values): void {
    if (notice === SAVING) return;
    setEdits(next);
    setNotice(undefined);
  }

  function edit(key: string, field: Field, value: unknown): void {
    const cleared = settingsToClear(field, draft.values[key], value);
    stage({ ...edits, ...Object.fromEntries(cleared.map((other) => [other, ""])), [key]: value });
  }

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    if (!canSave) return;
    setNotice(SAVING);
    const outcome = await save(dsh, plugin, section, draft)
      .then((saved) => saved ? SAVED : STALE, (error) => failure("Saving failed", "保存失败", error));
    // If DSH has gone away, the next save finds these values out of date.
    await reload().catch(() => {});
    if (outcome === SAVED) setEdits({});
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
          typed={key in edits ? edits[key] : section.value[key]}
          onEdit={(value) => edit(key, field, value)}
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

async function load(plugin: PluginCards, dsh: Dsh): Promise<Loaded> {
  const fields = Object.values(plugin.fields);
  const variables = secretsOf(plugin.fields).flatMap(([, field]) => variablesOf(field));
  const has = (kind: Field["kind"]): boolean => fields.some((field) => field.kind === kind);
  const [section, credentials, presets, services] = await Promise.all([
    dsh.section(plugin),
    has("secret") ? dsh.credentials(variables) : {},
    has("presets") ? dsh.presets() : [],
    // Without the list, the other settings can still be changed.
    has("service") ? dsh.services().catch(() => []) : [],
  ]);
  return { section, credentials, presets, services };
}

function failure(en: string, zh: string, error: unknown): Text {
  return { en: `${en}: ${messageOf(error)}`, zh: `${zh}：${messageOf(error)}` };
}
