// One plugin's form, apart from its looks. It outlives its card, so that edits survive a visit to another page.

import type { Field } from "../../../core/fields.ts";
import type { SetupLine, Suspension } from "../../../core/setup-report.ts";
import { clauseOf } from "../../../lib/errors.ts";
import type { Text } from "../../../lib/language.ts";
import { type Draft, draftOf, withEdit } from "./draft.ts";
import { save } from "./save.ts";
import type { Dsh, Loaded, PluginCards, Saved, Values } from "./types.ts";
import { noticesOf } from "./versions.ts";

const STALE = {
  en: "Not saved: the settings changed elsewhere. Check them and save again.",
  zh: "未保存：设置已在别处更改，请核对后再保存。",
};

export interface Status {
  text: Text;
  level?: SetupLine["level"] | "good";
}

export class Form {
  loaded?: Loaded;
  /** What was saved when the edits began, once it has been read again beneath them. */
  earlier?: Saved;
  /** What came of the last step. */
  status?: Status;
  /** Holds up a save until the user answers. */
  question?: Suspension & { thenTest: boolean };
  isBusy = false;
  readonly listeners: Set<() => void> = new Set();
  readonly plugin: PluginCards;
  readonly #dsh: Dsh;
  #edits: Values = {};

  constructor(plugin: PluginCards, dsh: Dsh) {
    this.plugin = plugin;
    this.#dsh = dsh;
    // Edits may hold a key, so they are stored nowhere, and the browser asks before a reload takes them.
    addEventListener("beforeunload", (event) => {
      if (this.loaded && this.draft.unsaved.length > 0) event.preventDefault();
    });
  }

  get draft(): Draft {
    return draftOf(this.plugin.fields, this.loaded!, this.#edits);
  }

  /** The worst that is known of what is saved. */
  get trouble(): SetupLine | undefined {
    const { lines = [], suspension } = this.loaded ?? {};
    return lines.find(({ level }) => level === "fault") ??
      (suspension ? { text: suspension.text, level: "doubt" } : lines.find(({ level }) => level === "doubt"));
  }

  /** Leaves the form open to typing meanwhile. */
  async refresh(): Promise<void> {
    if (this.isBusy) return;
    this.#show(this.loaded ? undefined : { text: { en: "Loading…", zh: "读取中…" } });
    await this.#reload().then(
      () => this.#show(this.isBusy ? this.status : undefined),
      (error) => this.#show(failure("Cannot load", "无法读取", error)),
    );
  }

  edit(key: string, value: unknown): void {
    if (!this.isBusy) this.#stage(withEdit(this.plugin.fields, this.loaded!, this.#edits, key, value));
  }

  discard(): void {
    if (!this.isBusy) this.#stage({});
  }

  /** Saves what is unsaved. `allows` answers whether a suspended choice is made again; without it, the user is asked. */
  async submit(thenTest: boolean, allows?: boolean): Promise<void> {
    if (this.isBusy) return;
    const { setting } = this.question ?? this.loaded!.suspension ?? {};
    this.question = undefined;
    const { draft } = this;
    const { faulty, unsaved } = draft;
    // Not an edit: it holds for the address that was named, and must not outlast a save that fails.
    if (allows && setting) draft.chosenAgain.push(setting);
    if (faulty[0]) {
      const { en, zh } = this.plugin.fields[faulty[0]]!.label;
      return this.#show({ text: { en: `Not saved: correct ${en}.`, zh: `未保存：请更正“${zh}”。` }, level: "fault" });
    }
    if (unsaved.length > 0 || allows) {
      const saving = (): Promise<Status | undefined> => this.#save(draft, allows === undefined, thenTest);
      await this.#run({ en: "Saving…", zh: "保存中…" }, "Saving failed", "保存失败", saving);
      if (Object.keys(this.#edits).length > 0) return;
    } else if (!thenTest) this.#show(this.#verdict("Nothing to save", "没有要保存的修改"));
    if (thenTest) await this.#run({ en: "Testing…", zh: "测试中…" }, "Test failed", "测试失败", () => this.#test());
  }

  async #save(draft: Draft, mayAsk: boolean, thenTest: boolean): Promise<Status | undefined> {
    const { plugin } = this;
    const suspension = mayAsk && await this.#dsh.ask(plugin, "suspensionAfter", Object.entries(draft.changes));
    const isNew = suspension && suspension.text.en !== this.loaded!.suspension?.text.en;
    if (isNew && !draft.unsaved.includes(suspension.setting)) return void (this.question = { ...suspension, thenTest });
    let isRead = true;
    const isSaved = await save(this.#dsh, plugin, this.loaded!, draft)
      // If DSH has gone away, the next save finds these values out of date.
      .finally(() => this.#reload().catch(() => isRead = false));
    if (!isSaved) return { text: STALE, level: "fault" };
    this.#edits = {};
    this.earlier = undefined;
    if (isRead) return this.#verdict("Saved", "已保存");
    this.loaded = undefined;
    return { text: { en: "Saved, but it cannot be read back.", zh: "已保存，但无法重新读取。" }, level: "fault" };
  }

  async #test(): Promise<Status> {
    await this.#reload();
    const ms = await this.#dsh.ask(this.plugin, "test");
    return { text: { en: `It works: the answer came in ${ms} ms.`, zh: `测试通过，用时 ${ms} 毫秒。` }, level: "good" };
  }

  #verdict(en: string, zh: string): Status {
    if (!this.trouble) return { text: { en, zh } };
    const { text, level } = this.trouble;
    const [enBut, zhBut] = level === "fault" ? ["it cannot work yet", "还不能使用"] : ["check this", "请注意"];
    return { text: { en: `${en}, but ${enBut}: ${text.en}`, zh: `${zh}，但${zhBut}：${text.zh}` }, level };
  }

  async #reload(): Promise<void> {
    const loaded = await load(this.plugin, this.#dsh);
    if (Object.keys(this.#edits).length > 0) this.earlier ??= this.loaded;
    this.loaded = loaded;
  }

  async #run(meanwhile: Text, en: string, zh: string, step: () => Promise<Status | undefined>): Promise<void> {
    this.isBusy = true;
    this.#show({ text: meanwhile });
    const status = await step().catch((error) => failure(en, zh, error));
    this.isBusy = false;
    this.#show(status);
  }

  #stage(edits: Values): void {
    this.#edits = edits;
    this.question = undefined;
    if (Object.keys(edits).length === 0) this.earlier = undefined;
    this.#show(undefined);
  }

  #show(status: Status | undefined): void {
    this.status = status;
    for (const listener of this.listeners) listener();
  }
}

async function load(plugin: PluginCards, dsh: Dsh): Promise<Loaded> {
  const has = (kind: Field["kind"]): boolean => Object.values(plugin.fields).some((field) => field.kind === kind);
  const section = await dsh.section(plugin);
  // A copy that stands by has nobody to answer.
  const isIdle = noticesOf(section).some(({ idle }) => idle);
  const [inForce, report, presets, services] = await Promise.all([
    isIdle ? { keys: {}, variables: {} } : dsh.ask(plugin, "inForce"),
    isIdle ? { lines: [], canTest: false } : dsh.ask(plugin, "report"),
    has("presets") ? dsh.presets() : [],
    // Without the list, the other settings can still be changed.
    has("service") ? dsh.services().catch(() => []) : [],
  ]);
  return { section, ...inForce, ...report, presets, services };
}

function failure(en: string, zh: string, error: unknown): Status {
  const cause = clauseOf(error);
  return { text: { en: `${en}: ${cause.en}`, zh: `${zh}：${cause.zh}` }, level: "fault" };
}
