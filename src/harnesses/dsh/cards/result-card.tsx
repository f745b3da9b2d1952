// One tool call in the conversation: a row like DSH's own, over the blocks that the plugin's card describes.
// Every string goes to React as text, so nothing from a model can become markup or load anything.
/** @jsx h */

import type { Block, ToolCard, View } from "../../../core/views.ts";
import { parseExact, stringifyExact } from "../../../lib/exact-json.ts";
import { say, useLanguage } from "./language.ts";
import { type Child, Fragment, h, useState } from "./react.ts";

/** A call that is still running has no `content`. */
export interface ToolCall {
  content?: { text?: string }[];
  isError?: boolean;
  call?: { name: string; argsRaw?: string };
}

const PREVIEW = /^(?:.*\n?){0,6}/;
const PREVIEW_LENGTH = 480;

export function ResultCard({ card, block }: { card: ToolCard; block: ToolCall }): Child {
  useLanguage();
  const { summary, failed, blocks } = viewOf(card, block);
  return (
    // An error's start is in the row, and the model often corrects it at once.
    <details className="tp tp-result" open={!block.isError} aria-busy={!block.content}>
      <summary>
        {say(card.title)}
        <div className={failed ? "tp-problem" : "tp-note"}>{summary !== undefined && `· ${say(summary)}`}</div>
      </summary>
      {blocks.length > 0 && <div className="tp-panel">{blocks.map((one, n) => <BlockView key={n} block={one} />)}</div>}
    </details>
  );
}

function viewOf(card: ToolCard, { content, isError, call }: ToolCall): View {
  if (!content) return { summary: { en: "Running…", zh: "运行中…" }, blocks: [] };
  const text = content.map(({ text }) => text).join("\n") || say({ en: "Stopped", zh: "已中止" });
  if (isError) return { summary: text.slice(0, PREVIEW_LENGTH), failed: true, blocks: [{ kind: "problem", text }] };
  try {
    return card.view((card.isAnswer ? parseExact(text) : JSON.parse(text)) as never, JSON.parse(call?.argsRaw || "{}"));
  } catch {
    // DSH shortens a very long result, which is then no longer JSON.
    return { blocks: [{ kind: "text", text }] };
  }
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
      return block.text && <Expandable text={block.text} />;
    case "problem":
      return block.text && <div className="tp-problem">{say(block.text)}</div>;
  }
}

function Copyable({ text }: { text: string }): Child {
  const [label, setLabel] = useState({ en: "Copy", zh: "复制" });
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setLabel({ en: "Copied", zh: "已复制" });
    } catch {
      setLabel({ en: "Could not copy", zh: "无法复制" });
    }
  }
  return (
    <div className="tp-json">
      <pre tabIndex={0}>{text}</pre>
      <button type="button" onClick={copy}>{say(label)}</button>
    </div>
  );
}

function Expandable({ text }: { text: string }): Child {
  const [open, setOpen] = useState(false);
  const preview = PREVIEW.exec(text.slice(0, PREVIEW_LENGTH))?.[0].trimEnd();
  const isLong = preview !== text.trimEnd();
  const label = open ? { en: "Show less", zh: "收起" } : { en: "Show all", zh: "展开全文" };
  return (
    <div className="tp-text">
      <div>{open || !isLong ? text : `${preview} …`}</div>
      {isLong && <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>{say(label)}</button>}
    </div>
  );
}
