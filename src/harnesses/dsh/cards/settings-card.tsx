// One plugin's settings: what is in force, the fields, and a footer that stays in view with what came of the last step.
/** @jsx h */

import type { Text } from "../../../lib/language.ts";
import { FieldRow } from "./controls.tsx";
import { differs, type Draft } from "./draft.ts";
import { Form, type Status } from "./form.ts";
import { say, useLanguage } from "./language.ts";
import { type Child, h, useEffect, useState } from "./react.ts";
import type { Dsh, PluginCards, Saved } from "./types.ts";
import { noticesOf } from "./versions.ts";

interface Props {
  plugin: PluginCards;
  dsh: Dsh;
  /** It is on a page of its own, which describes the plugin already. */
  open: boolean;
}

const TONES = { fault: "tp-problem", doubt: "tp-warning", off: "tp-warning", good: "tp-good" };
const UNSAVED: Status = { text: { en: "Unsaved changes", zh: "有未保存的修改" }, level: "doubt" };

const forms = new WeakMap<PluginCards, Form>();

export function SettingsCard({ plugin, dsh, open }: Props): Child {
  const form = forms.get(plugin) ?? forms.set(plugin, new Form(plugin, dsh)).get(plugin)!;
  const [, redraw] = useState({});
  useLanguage();
  useEffect(() => {
    const listener = (): void => redraw({});
    form.listeners.add(listener);
    void form.refresh();
    return () => void form.listeners.delete(listener);
  }, [form]);
  const draft = form.loaded && form.draft;
  const badge = draft?.unsaved.length
    ? UNSAVED
    : form.trouble && { text: { en: "Needs attention", zh: "需要处理" }, level: form.trouble.level };
  return (
    <details className="tp tp-settings" open={open} aria-label={say(plugin.title)}>
      <summary>
        {badge && <span className={`tp-badge ${toneOf(badge)}`}>{say(badge.text)}</span>}
        <div>
          <b>{say(plugin.title)}</b>
          {!open && <div className="tp-note">{say(plugin.description)}</div>}
        </div>
      </summary>
      {draft ? <Body form={form} draft={draft} /> : (
        <div className="tp-foot">
          <Line role="status" line={form.status} />
          {form.status?.level && <Button en="Try again" zh="重试" onClick={() => form.refresh()} />}
        </div>
      )}
    </details>
  );
}

function Body({ form, draft }: { form: Form; draft: Draft }): Child {
  const { plugin, earlier, question, isBusy } = form;
  const loaded = form.loaded!;
  const notices = noticesOf(loaded.section);
  const alerts = notices.map(({ text }) => (
    <div key={text.en} role="alert" className="tp-field tp-problem">{say(text)}</div>
  ));
  if (notices.some(({ idle }) => idle)) return alerts;

  const isDirty = draft.unsaved.length > 0;
  function submit(event: Event, thenTest: boolean, allows?: boolean): void {
    event.preventDefault();
    const fields = (event.target as HTMLElement).closest("form")!;
    // A button that answers is about to go, and would take the keyboard's focus with it.
    const next = fields.querySelector<HTMLElement>("[aria-invalid=true]") ??
      (allows === undefined ? undefined : fields.querySelector<HTMLElement>("[type=submit]"));
    (next?.querySelector("input") ?? next)?.focus();
    void form.submit(thenTest, allows);
  }

  return (
    <form onSubmit={(event: Event) => submit(event, false)}>
      {alerts}
      <section className="tp-force" aria-label={say({ en: "In force", zh: "当前生效" })}>
        <div className="tp-note">{say({ en: "In force", zh: "当前生效" })}</div>
        {loaded.lines.map((line) => <Line key={line.text.en} line={line} />)}
        <Line line={loaded.suspension && { ...loaded.suspension, level: "doubt" }} />
        {loaded.suspension && !isDirty && (
          <Button
            en="Allow"
            zh="允许"
            onClick={(event) => submit(event, false, true)}
          />
        )}
      </section>
      {Object.entries(plugin.fields).filter(([key]) => draft.shown.includes(key)).map(([key, field]) => (
        <FieldRow
          key={key}
          name={key}
          field={field}
          draft={draft}
          choices={loaded}
          typed={draft.typed[key]}
          conflict={earlier && conflictOf(key, draft, earlier, loaded)}
          onEdit={(value) => form.edit(key, value)}
        />
      ))}
      <div className="tp-foot">
        {/* The focus goes to the question and not to an answer, so that a second Enter allows nothing. */}
        {question && (
          <div role="alertdialog" aria-label={say(question.text)} tabIndex={-1} ref={takeFocus}>
            <Line line={{ text: question.text, level: "doubt" }} />
            <Button en="Allow and save" zh="允许并保存" onClick={(event) => submit(event, question.thenTest, true)} />
            <Button
              en="Save without allowing"
              zh="保存但不允许"
              onClick={(event) => submit(event, question.thenTest, false)}
            />
          </div>
        )}
        <Line role="status" line={form.status ?? (isDirty && !question ? UNSAVED : undefined)} />
        {loaded.canTest && (
          <Button
            {...isDirty ? { en: "Save and test", zh: "保存并测试" } : { en: "Test", zh: "测试" }}
            isOff={isBusy}
            onClick={(event) => submit(event, true)}
          />
        )}
        <Button en="Discard" zh="放弃修改" isOff={isBusy || !isDirty} onClick={() => form.discard()} />
        <button type="submit" aria-disabled={isBusy || !isDirty}>{say({ en: "Save", zh: "保存" })}</button>
      </div>
    </form>
  );
}

function Line({ line, role }: { line?: Status; role?: string }): Child {
  return <div role={role} className={line && toneOf(line)}>{line && say(line.text)}</div>;
}

/** Never `disabled`, which would take the keyboard's focus away. */
function Button({ en, zh, isOff, onClick }: Text & { isOff?: boolean; onClick(event: Event): unknown }): Child {
  return <button type="button" aria-disabled={isOff} onClick={onClick}>{say({ en, zh })}</button>;
}

function toneOf({ level }: Status): string | undefined {
  return level && TONES[level];
}

function takeFocus(element: HTMLElement | null): void {
  element?.focus();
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
