// A plugin's question, in place of DSH's own card, which puts the choices below the text and starts a rewrite empty.
/** @jsx h */

import { QUESTION_IDS, WARNING_MARK } from "../conversation-calls.ts";
import type { Answer } from "../runtime/services.ts";
import { say, useLanguage } from "./language.ts";
import { answer, type ComposerState, type Pending, pendingIn, questionOf } from "./page.ts";
import { type Child, h, useState } from "./react.ts";

type Typing = { target: { value: string } };

export function selectPrompt(state: ComposerState): Pending | null {
  const pending = pendingIn(state);
  return Object.values<unknown>(QUESTION_IDS).includes(questionOf(pending)?.id) ? pending! : null;
}

export function Prompt({ pending }: { pending: Pending }): Child {
  useLanguage();
  const { id, question, detail = "", options = [] } = questionOf(pending)!;
  const [isApproval, isRewrite] = [id === QUESTION_IDS.approve, id === QUESTION_IDS.rewrite];
  // Without the fence, which is for DSH's own card.
  const lines = detail.split("\n").slice(1, -1);
  const facts = isApproval ? lines.splice(0, lines.indexOf("") + 1) : [];
  const [typed, setTyped] = useState(isRewrite ? lines.join("\n") : "");
  const [hasFailed, setFailed] = useState(false);
  const custom = typed.trim() || undefined;
  const onChange = ({ target }: Typing): void => setTyped(target.value);

  function give(given: Answer): void {
    answer(pending, given).catch(() => setFailed(true));
  }
  function button(label: string, given: Answer, more?: object): Child {
    // The second half of a double click must not answer the next question.
    const onClick = ({ detail }: { detail: number }): unknown => detail < 2 && give(given);
    return <button key={label} type="button" onClick={onClick} {...more}>{label}</button>;
  }
  const choices = options.map(({ label }, n) =>
    // Words go with the first choice, a refusal, and would be lost with any other.
    custom && n === 0
      ? button(label, { selected: [], custom })
      : button(label, { selected: [label] }, { disabled: !!custom })
  );

  return (
    <section className="tp tp-prompt" aria-label={question}>
      <b tabIndex={-1} ref={isRewrite ? undefined : focus}>{question}</b>
      <div className="tp-facts">
        {facts.map((fact) => (
          <div key={fact} className={fact.startsWith(WARNING_MARK) ? "tp-warning" : "tp-note"}>{fact}</div>
        ))}
      </div>
      {isApproval && <pre tabIndex={0}>{lines.join("\n")}</pre>}
      {isRewrite && <textarea aria-label={question} rows={6} value={typed} onChange={onChange} ref={focus} />}
      {!isApproval && <div className="tp-choices">{choices}</div>}
      {hasFailed && (
        <div role="alert" className="tp-problem">
          {say({ en: "Your answer did not arrive. Try again.", zh: "你的回答未能送达，请重试。" })}
        </div>
      )}
      <div className="tp-answers">
        {isApproval && (
          <input
            value={typed}
            onChange={onChange}
            aria-label={say(INSTEAD)}
            placeholder={say(INSTEAD)}
            onKeyDown={({ nativeEvent: { key, isComposing } }: { nativeEvent: KeyboardEvent }) =>
              key === "Enter" && !isComposing && custom && give({ selected: [], custom })}
          />
        )}
        {/* The refusal lies where Stop was, for a click that was already on its way. */}
        {isApproval ? choices.toReversed() : button(say({ en: "Back", zh: "返回" }), { selected: [] })}
        {isRewrite &&
          button(say({ en: "Use this text", zh: "采用此内容" }), { selected: [], custom }, { disabled: !custom })}
      </div>
    </section>
  );
}

const INSTEAD = { en: "Or refuse, and tell the model why", zh: "或者拒绝，并告诉模型原因" };

/** The composer, which had the focus, is hidden now. No choice gets it, since the user may still be typing. */
function focus(element: HTMLElement | null): void {
  element?.focus();
}
