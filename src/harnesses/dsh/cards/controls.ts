// One setting in the form: its label, the control for its kind, and its hint or its fault.

import { defaultOf, expectationOf, type Field, type Labelled, type Text } from "../../../core/fields.ts";
import type { Phrase } from "../../../core/views.ts";
import { type Draft, isListed } from "./draft.ts";
import { say } from "./language.ts";
import { box, button, type Child, h, useId } from "./react.ts";
import { isStored } from "./save.ts";
import type { Credential, Named, Service } from "./types.ts";
import { currentPresetIds } from "./versions.ts";

/** What DSH offers to choose from. */
export interface Choices {
  credentials: Record<string, Credential>;
  presets: Named[];
  services: Service[];
}

interface Props {
  name: string;
  field: Field;
  draft: Draft;
  choices: Choices;
  /** The value before it is checked. */
  typed: unknown;
  onEdit(value: unknown): void;
}

export function FieldRow(props: Props): Child {
  const { name, field, draft } = props;
  const id = useId();
  const isFaulty = draft.faulty.includes(name);
  const label = say(field.label);
  const expected = expectationOf(field);
  const fault = { en: `${label} ${expected.en}.`, zh: `${label}${expected.zh}。` };
  return box(
    "field",
    h("label", { htmlFor: id }, label),
    control(props, { id, "aria-label": label, "aria-invalid": isFaulty, "aria-describedby": `${id}note` }),
    h("div", { id: `${id}note`, className: isFaulty ? "tp-problem" : "tp-note" }, say(isFaulty ? fault : field.hint)),
  );
}

function control(props: Props, common: { id: string } & Record<string, unknown>): Child {
  const { name, field, draft: { values }, choices, typed, onEdit } = props;
  const value = values[name];
  const onChange = (event: { target: HTMLInputElement }): void => onEdit(event.target.value);
  const input = (more?: object): Child =>
    h("input", { ...common, value: String(typed ?? defaultOf(field) ?? ""), onChange, autoComplete: "off", ...more });
  const select = (options: [string, Phrase][]): Child =>
    h(
      "select",
      { ...common, value: value ?? "", onChange },
      ...options.map(([value, label]) => h("option", { value }, say(label))),
    );
  const toggle = (checked: boolean, onChange: () => void, more?: object): Child =>
    h("input", { ...more, type: "checkbox", role: "switch", checked, onChange });

  switch (field.kind) {
    case "toggle":
      return toggle(value === true, () => onEdit(!value), common);
    case "presets": {
      const on = currentPresetIds((value ?? []) as string[], choices.presets);
      const rows = including(choices.presets, on).map(({ id, name = id }) => {
        const flip = (): void => onEdit(on.includes(id) ? on.filter((other) => other !== id) : [...on, id]);
        return h("label", null, name, toggle(on.includes(id), flip));
      });
      return h("fieldset", common, ...rows);
    }
    case "choice": {
      const options = Object.entries(field.options);
      const radio = ([option, { label, hint }]: [string, Labelled]): Child =>
        h(
          "label",
          null,
          // A click, since picking the checked option again changes nothing.
          h("input", {
            type: "radio",
            name: common.id,
            checked: option === value,
            readOnly: true,
            onClick: () => onEdit(option),
          }),
          h("div", null, say(label), box("note", say(hint))),
        );
      if (isListed(field)) return h("fieldset", common, ...options.map(radio));
      const listed = options.map(([option, { label }]): [string, Phrase] => [option, label]);
      return select(value ? listed : [["", ""], ...listed]);
    }
    case "service":
      return select([
        ["", { en: "Not set", zh: "未选择" }],
        ...including(choices.services, value ? [value as string] : [])
          .map(({ id, name = id }): [string, Phrase] => [id, name]),
      ]);
    case "model": {
      const service = field.serviceKeys.map((key) => values[key]).find(Boolean);
      const models = choices.services.find(({ id }) => id === service)?.models ?? [];
      const list = `${common.id}list`;
      return h(
        "div",
        null,
        input({ list }),
        h("datalist", { id: list }, ...models.map(({ id, name }) => h("option", { value: id }, name))),
      );
    }
    case "secret":
      return secretControl(props, input);
    default:
      return input();
  }
}

function secretControl({ draft: { secret }, choices, onEdit }: Props, input: (more: object) => Child): Child {
  if (!secret) return;
  const { variable, moved, removed } = secret;
  const state = choices.credentials[variable];
  const doomed = (removed ? [...moved, variable] : moved).find((name) => isStored(choices.credentials[name]));
  const followsAlong = state?.configured && !isStored(state) && moved.includes(variable);
  const warning: Text | undefined = doomed
    ? { en: `Saving removes the stored ${doomed}.`, zh: `保存后将删除已存的 ${doomed}。` }
    : followsAlong
    ? { en: `${variable} will be sent to the new address.`, zh: `${variable} 将发往新的地址。` }
    : undefined;
  const badge = isStored(state)
    ? { en: "Key is set", zh: "已设置" }
    : state?.configured
    ? { en: "Set in the environment", zh: "来自环境变量" }
    : { en: "No key", zh: "未设置" };
  return [
    box(
      "head",
      box("badge", say(badge)),
      isStored(state) && button(say({ en: "Remove", zh: "删除" }), () => onEdit(null)),
    ),
    input({ type: "password", autoComplete: "new-password", disabled: state?.writable === false }),
    warning && box("warning", say(warning)),
  ];
}

/** A saved id that DSH no longer lists must stay visible, or it could not be taken off. */
function including(listed: Named[], ids: string[]): Named[] {
  return [...listed, ...ids.filter((id) => !listed.some((one) => one.id === id)).map((id) => ({ id }))];
}
