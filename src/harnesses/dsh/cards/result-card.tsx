// One tool call in the conversation: a row like DSH's own, over the blocks that the plugin's card describes.
// Every string goes to React as text, so nothing from a model can become markup or load anything.
/** @jsx h */

import type { Block, ToolCard } from "../../../core/views.ts";
import { stringifyExact } from "../../../lib/exact-json.ts";
import { textOf, type ToolCall, viewOf } from "./call-view.ts";
import { Copyable } from "./copyable.tsx";
import { say, useLanguage } from "./language.ts";
import { Prose } from "./prose.tsx";
import { type Child, Fragment, h } from "./react.ts";
import type { Dsh, PluginCards } from "./types.ts";
import { useAsked, useWordings } from "./use-asked.ts";

/** One of a plugin's tools, with the way to the running plugin. */
export interface CardTool {
  dsh: Dsh;
  plugin: PluginCards;
  tool: string;
  card: ToolCard;
}

export interface CallProps {
  sessionId: string;
  block: ToolCall;
  isShut?: boolean;
}

const PROGRESS_MS = 500;

export function ResultCard({ dsh, plugin, tool, card, sessionId, block, isShut }: CardTool & CallProps): Child {
  useLanguage();
  const [{ callId, content }, text] = [block, textOf(block)];
  const requestId = /"request_id":"(\w+)"/.exec(text)?.[1];
  const recalled = useAsked(
    () =>
      card.viewRecalled &&
      dsh.ask(plugin, "recall", { tool, conversationId: sessionId, callId, requestId, isRunning: !content }),
    [text],
    !content && card.viewRecalled ? PROGRESS_MS : undefined,
  );
  const { summary, failed, blocks } = useWordings(
    dsh,
    plugin,
    (wordingOf) => viewOf(card, block, recalled, wordingOf),
  );
  return (
    // An error's cause is in the row, and the model often corrects it at once.
    <details className="tp tp-result" open={!isShut && !text.startsWith("Error (")} aria-busy={!content}>
      <summary>
        <div>
          {say(card.title)}
          <span className={failed ? "tp-problem" : "tp-note"}>{summary !== undefined && ` · ${say(summary)}`}</span>
        </div>
      </summary>
      {blocks.length > 0 && <div className="tp-panel">{blocks.map((one, n) => <BlockView key={n} block={one} />)}</div>}
    </details>
  );
}

function BlockView({ block }: { block: Block }): Child {
  switch (block.kind) {
    case "bars":
      return (
        <div className="tp-bars">
          <div className="tp-head">
            {say(block.title)}
            <div className="tp-note">{say(block.note)}</div>
          </div>
          {block.bars.map(([label, share], n) => (
            <Fragment key={n}>
              <span>{say(label)}</span>
              <progress value={share} aria-label={say(label)} />
              <div className="tp-note">{`${Math.round(share * 100)}%`}</div>
            </Fragment>
          ))}
        </div>
      );
    case "json":
      return <Copyable text={stringifyExact(block.value, 2)} />;
    case "facts":
      return (
        <div className="tp-facts">
          {block.facts.filter(([, value]) => value !== undefined).map(([label, value]) => (
            <div key={label.en} className="tp-head">
              <div className="tp-note">{say(label)}</div>
              {say(value)}
            </div>
          ))}
        </div>
      );
    case "text":
      return block.text && <Copyable text={block.text} />;
    case "problem":
      return block.text && <div className="tp-problem">{say(block.text)}</div>;
    default:
      return <Prose block={block} />;
  }
}
