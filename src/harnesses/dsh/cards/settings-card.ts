// One plugin's settings: a form that holds the edits until they are saved, and says what came of saving.

import { messageOf } from "../../../lib/errors.ts";
import { type Field, type Text, variablesOf } from "../../../core/fields.ts";
import { type Choices, FieldRow } from "./controls.ts";
import { draftOf } from "./draft.ts";
import { say, useLanguage } from "./language.ts";
import { box, button, type Child, h, useEffect, useState } from "./react.ts";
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
  return h(
    "details",
    { className: "tp tp-settings", open, "aria-label": say(plugin.title) },
    h("summary", null, h("div", null, h("b", null, say(plugin.title)), box("note", say(plugin.description)))),
    h(Form, { plugin, dsh }),
  );
}

function Form({ plugin, dsh }: Props): Child {
  const [loaded, setLoaded] = useState<Loaded | undefined>(undefined);
  const [edits, setEdits] = useState<Values>({});
  const [notice, setNotice] = useState<Text | undefined>(undefined);
  const reload = (): Promise<void> => load(plugin, dsh).then(setLoaded);
  useEffect(() => void reload().catch((error) => setNotice(failure("Cannot load", "无法读取", error))), []);

  const status = h(
    "div",
    { role: "status", className: notice === SAVED || notice === SAVING ? "tp-note" : "tp-problem" },
    say(notice),
  );
  if (!loaded) return box("foot", status);

  const { section } = loaded;
  const notices = noticesOf(section);
  const alerts = notices.map(({ text }) =>
    h("div", { key: text.en, role: "alert", className: "tp-field tp-problem" }, say(text))
  );
  if (notices.some(({ idle }) => idle)) return alerts;

  const draft = draftOf(plugin.fields, section.value, edits);
  const { changes, faulty, secret } = draft;
  const isDirty = Object.keys(changes).length + faulty.length > 0 || !!secret?.value || !!secret?.removed;
  const canSave = isDirty && faulty.length === 0 && notice !== SAVING;

  function stage(next: Values): void {
    if (notice === SAVING) return;
    setEdits(next);
    setNotice(undefined);
  }

  function edit(key: string, field: Field, value: unknown): void {
    const cleared = field.kind === "choice" && value !== draft.values[key] ? field.clears ?? [] : [];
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

  return h(
    "form",
    { onSubmit },
    alerts,
    Object.entries(plugin.fields).filter(([key]) => draft.shown.includes(key)).map(([key, field]) =>
      h(FieldRow, {
        key,
        name: key,
        field,
        draft,
        choices: loaded,
        typed: key in edits ? edits[key] : section.value[key],
        onEdit: (value: unknown) => edit(key, field, value),
      })
    ),
    box(
      "foot",
      status,
      // Not `disabled`, which would take the keyboard's focus away after a save.
      button(say({ en: "Discard", zh: "放弃修改" }), () => stage({}), { "aria-disabled": !isDirty }),
      h("button", { type: "submit", "aria-disabled": !canSave }, say({ en: "Save", zh: "保存" })),
    ),
  );
}

async function load(plugin: PluginCards, dsh: Dsh): Promise<Loaded> {
  const fields = Object.values(plugin.fields);
  const variables = fields.flatMap((field) => field.kind === "secret" ? variablesOf(field) : []);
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
