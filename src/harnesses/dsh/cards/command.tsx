// A plugin's chat command: its replies in full, and by the composer whatever it has left in force.
/** @jsx h */

import type { CommandRun, CommandStatus } from "../conversation-calls.ts";
import { Copyable } from "./copyable.tsx";
import { say, useLanguage } from "./language.ts";
import type { Page } from "./page.ts";
import { type Child, h, useEffect, useState } from "./react.ts";
import type { Dsh, PluginCards } from "./types.ts";
import { useAsked, useWordings } from "./use-asked.ts";

/** What DSH gives every part of a conversation. */
export interface SessionProps {
  sessionId: string;
  inputActions: { setDraft(text: string): void };
}

interface Command {
  dsh: Dsh;
  plugin: PluginCards;
  name: string;
}

export function CommandReply(
  { dsh, plugin, name, node: { args, outcome }, inputActions }: SessionProps & Command & { node: CommandRun },
): Child {
  useLanguage();
  const reply = useWordings(dsh, plugin, (wordingOf) => wordingOf(outcome?.text) ?? withoutCode(outcome?.text));
  const failed = outcome?.kind === "error";
  return (
    <div className="tp tp-reply" role={failed ? "alert" : "status"}>
      <span className="tp-note">{`/${name}`}</span>
      <div className={failed ? "tp-problem" : undefined}>{say(reply)}</div>
      {failed && (
        <button type="button" onClick={() => inputActions.setDraft(`/${name} ${args?.trim() ?? ""}`)}>
          {say({ en: "Edit", zh: "修改" })}
        </button>
      )}
    </div>
  );
}

export interface DockProps extends SessionProps {
  session: { running?: boolean };
}

export function CommandDock(
  { page, ...props }: DockProps & Command & { page: Page },
): Child {
  useLanguage();
  const { dsh, plugin, name, sessionId, session: { running } } = props;
  const [change, setChange] = useState({});
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => page.onChange(() => setChange({})), []);
  const { effect, problem, unseen } = useAsked(async (): Promise<CommandStatus | undefined> => {
    await page.load(sessionId);
    return await dsh.ask(plugin, "commandStatus", sessionId);
  }, [change, running]) ?? {};
  async function clear(): Promise<void> {
    setFailed(!await page.run(sessionId, `/${name} ${effect?.clearWith}`));
    setChange({});
  }
  return (
    <div className="tp tp-dock">
      {unseen && !running && <CommandReply {...props} node={unseen} />}
      {problem && <div className="tp-problem">{say(problem)}</div>}
      {effect && (
        <div className="tp-json">
          <details className="tp-folded">
            <summary>
              {say(effect.title)}
              <div className="tp-note">{effect.summary}</div>
            </summary>
            <Copyable text={effect.text} />
          </details>
          {effect.clearWith && <button type="button" onClick={clear}>{say({ en: "Clear", zh: "清除" })}</button>}
        </div>
      )}
      {effect && hasFailed && (
        <div className="tp-problem">{say({ en: "Not cleared. Try again.", zh: "未能清除，请重试。" })}</div>
      )}
    </div>
  );
}

/** The code is for scripts. */
function withoutCode(text = ""): string {
  return text.replace(/^Error \(\w+\): /, "");
}
