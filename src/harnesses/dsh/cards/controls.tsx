// One setting in the form: its label, the control for its kind, and its hint or its fault.
/** @jsx h @jsxFrag Fragment */

import { faultOf } from "../../../core/field-kinds.ts";
import { defaultOf, type Field, holds, isBlank } from "../../../core/fields.ts";
import { mayGo } from "../../../core/key-rule.ts";
import type { Phrase } from "../../../core/views.ts";
import type { Text } from "../../../lib/language.ts";
import type { KeyChange, KeyState } from "../card-calls.ts";
import { differs, type Draft, isListed } from "./draft.ts";
import { say } from "./language.ts";
import { type Child, Fragment, h, useId } from "./react.ts";
import type { Loaded, Named } from "./types.ts";
import { currentPresetIds } from "./versions.ts";

interface Props {
  name: string;
  field: Field;
  draft: Draft;
  choices: Loaded;
  /** The value before it is checked. */
  typed: unknown;
  /** What another tab or process has saved under the user's edit. */
  conflict?: Text;
  onEdit(value: unknown): void;
}

export function FieldRow(props: Props): Child {
  const { name, field, draft } = props;
  const id = useId();
  const isFaulty = draft.faulty.includes(name);
  const label = say(field.label);
  const Control = CONTROLS[field.kind] as (props: ControlProps) => Child;
  return (
    <div className="tp-field">
      <div className="tp-head">
        <label htmlFor={id}>{label}</label>
        {draft.unsaved.includes(name) && (
          <span className="tp-badge tp-warning">{say({ en: "Unsaved", zh: "未保存" })}</span>
        )}
      </div>
      <Control
        {...props}
        labels={{ id, "aria-label": label, "aria-invalid": isFaulty, "aria-describedby": `${id}note` }}
      />
      <div id={`${id}note`} className={isFaulty ? "tp-problem" : "tp-note"}>
        {say(isFaulty ? faultOf(field) : field.hint)}
      </div>
      <div className="tp-warning">{say(props.conflict)}</div>
      {field.kind !== "secret" && <Default {...props} id={id} />}
    </div>
  );
}

/** Only beside another value: otherwise the control itself shows the default. */
function Default(props: Props & { id: string }): Child {
  const { name, field, draft, typed, id, onEdit } = props;
  const shown = say(shownDefault(props));
  if (!shown || isBlank(typed) || !(draft.faulty.includes(name) || differs(draft.values[name], defaultOf(field)))) {
    return false;
  }
  function restore(): void {
    onEdit("");
    const control = document.getElementById(id);
    (control?.querySelector("input") ?? control)?.focus();
  }
  const label = say(field.label);
  return (
    <div className="tp-head tp-note">
      {say({ en: `Default: ${shown}`, zh: `默认：${shown}` })}
      <button type="button" title={say({ en: `Restore ${label}`, zh: `恢复“${label}”` })} onClick={restore}>
        {say({ en: "Restore", zh: "恢复默认" })}
      </button>
    </div>
  );
}

/** What holds while the field is empty. */
function shownDefault({ field, draft, choices }: Props): Phrase {
  const { fromEnv, emptyMeans } = field;
  const variable = fromEnv && holds(fromEnv.when, draft.values) && choices.variables[fromEnv.name];
  if (variable) return `$${fromEnv.name}`;
  if (emptyMeans) return emptyMeans.values[draft.values[emptyMeans.by] as string] ?? "";
  if (field.kind === "choice") return field.options[field.default]!.label;
  if (field.kind === "toggle") return field.default ? { en: "on", zh: "开启" } : { en: "off", zh: "关闭" };
  return String(defaultOf(field) ?? "");
}

type ControlProps<Kind = Field["kind"]> = Props & {
  field: { kind: Kind };
  labels: { id: string } & Record<string, unknown>;
};
type Typing = { target: HTMLInputElement };

const CONTROLS: { [Kind in Field["kind"]]: (props: ControlProps<Kind>) => Child } = {
  text: TextBox,
  url: TextBox,
  integer: TextBox,
  toggle: ({ name, draft, labels, onEdit }) => (
    <input
      {...labels}
      type="checkbox"
      role="switch"
      checked={draft.values[name] === true}
      onChange={() => onEdit(!draft.values[name])}
    />
  ),
  presets: PresetSwitches,
  choice: Choice,
  service: ServiceList,
  model: ModelBox,
  secret: SecretBox,
};

function TextBox(props: ControlProps & { more?: object }): Child {
  const { field, typed, labels, onEdit, more } = props;
  const value = String(typed ?? defaultOf(field) ?? "");
  return (
    <input
      {...labels}
      value={value}
      placeholder={say(shownDefault(props))}
      autoComplete="off"
      onChange={({ target }: Typing) => onEdit(target.value)}
      {...more}
    />
  );
}

function Select({ name, draft, labels, onEdit, options }: ControlProps & { options: [string, Phrase][] }): Child {
  return (
    <select {...labels} value={draft.values[name] ?? ""} onChange={({ target }: Typing) => onEdit(target.value)}>
      {options.map(([value, label]) => <option key={value} value={value}>{say(label)}</option>)}
    </select>
  );
}

function PresetSwitches({ name, draft, choices, labels, onEdit }: ControlProps): Child {
  const on = currentPresetIds((draft.values[name] ?? []) as string[], choices.presets);
  const flip = (id: string): void => onEdit(on.includes(id) ? on.filter((other) => other !== id) : [...on, id]);
  return (
    <fieldset {...labels}>
      {including(choices.presets, on).map(({ id, name = id }) => (
        <label key={id}>
          {name}
          <input type="checkbox" role="switch" checked={on.includes(id)} onChange={() => flip(id)} />
        </label>
      ))}
    </fieldset>
  );
}

function Choice(props: ControlProps<"choice">): Child {
  const { name, field, draft, labels, onEdit } = props;
  const [value, options] = [draft.values[name], Object.entries(field.options)];
  if (!isListed(field)) {
    const listed = options.map(([option, { label }]): [string, Phrase] => [option, label]);
    return <Select {...props} options={value ? listed : [["", ""], ...listed]} />;
  }
  return (
    <fieldset {...labels}>
      {options.map(([option, { label, hint }]) => (
        <label key={option}>
          {/* A click, since picking the checked option again changes nothing. */}
          <input type="radio" name={labels.id} checked={option === value} readOnly onClick={() => onEdit(option)} />
          <div>
            {say(label)}
            <div className="tp-note">{say(hint)}</div>
          </div>
        </label>
      ))}
    </fieldset>
  );
}

function ServiceList(props: ControlProps): Child {
  const value = props.draft.values[props.name] as string | undefined;
  const services = including(props.choices.services, value ? [value] : []).map((
    { id, name = id },
  ): [string, Phrase] => [id, name]);
  return <Select {...props} options={[["", { en: "Not set", zh: "未选择" }], ...services]} />;
}

function ModelBox(props: ControlProps<"model">): Child {
  const { field, draft, choices, labels } = props;
  const service = field.serviceKeys.map((key) => draft.values[key]).find(Boolean);
  const models = choices.services.find(({ id }) => id === service)?.models ?? [];
  const list = `${labels.id}list`;
  return (
    <div>
      <TextBox {...props} more={{ list }} />
      <datalist id={list}>{models.map(({ id, name }) => <option key={id} value={id}>{name}</option>)}</datalist>
    </div>
  );
}

function SecretBox(props: ControlProps): Child {
  const { name, draft, typed, choices: { keys }, onEdit } = props;
  const target = draft.targets[name]!;
  const { variable, address } = target;
  const state = keys[variable];
  const isUntouched = !draft.keyChanges.some((change) => change.variable === variable);
  const isHeld = state && isUntouched && !mayGo(state, target);
  const notes = draft.keyChanges.map((change) => describeChange(change, keys[change.variable]));
  if (isHeld) {
    const earlier = state.givenFor?.join(", ");
    notes.push({
      en:
        `${state.name} was given for ${earlier}. It is kept, and not sent to ${address} until you confirm or replace it.`,
      zh: `${state.name} 是为 ${earlier} 设置的。它会保留，但在你确认或更换之前不会发往 ${address}。`,
    });
  } else if (state && isUntouched && address && !state.givenFor) {
    notes.push(describeChange({ variable, address, edit: true }, state));
  }
  const badge = state?.isStored
    ? { en: "Key is set", zh: "已设置" }
    : state
    ? { en: "Set in the environment", zh: "来自环境变量" }
    : { en: "No key", zh: "未设置" };
  return (
    <>
      <div className="tp-head tp-key">
        <div className="tp-badge">{say(badge)}</div>
        {isHeld && <button type="button" onClick={() => onEdit(true)}>{say({ en: "Confirm", zh: "确认" })}</button>}
        {state?.isOurs && (
          <button type="button" onClick={() => onEdit(null)}>{say({ en: "Remove", zh: "删除" })}</button>
        )}
      </div>
      <TextBox
        {...props}
        typed={typeof typed === "string" ? typed : ""}
        more={{ type: "password", autoComplete: "new-password" }}
      />
      {notes.map((note) => <div key={note.en} className="tp-warning">{say(note)}</div>)}
    </>
  );
}

function describeChange({ variable, edit, address }: KeyChange, state: KeyState | undefined): Text {
  const name = state?.name ?? variable;
  if (edit === true) return { en: `${name} will be sent to ${address}.`, zh: `${name} 将发往 ${address}。` };
  if (edit === null) return { en: `Saving removes the stored ${name}.`, zh: `保存后将删除已存的 ${name}。` };
  if (!state) return { en: `Saving stores ${name}.`, zh: `保存后将存入 ${name}。` };
  if (state.isOurs) return { en: `Saving replaces the stored ${name}.`, zh: `保存后将替换已存的 ${name}。` };
  return {
    en: `Saving stores a key for this plugin alone. ${name} stays as it is.`,
    zh: `保存的密钥仅供此插件使用，${name} 保持不变。`,
  };
}

/** A saved id that DSH no longer lists must stay visible, or it could not be taken off. */
function including(listed: Named[], ids: string[]): Named[] {
  return [...listed, ...ids.filter((id) => !listed.some((one) => one.id === id)).map((id) => ({ id }))];
}
