// One tool call in the conversation: a row like DSH's own, over the blocks that the plugin's card describes.
// Every string goes to React as text, so nothing from a model can become markup or load anything.

import type { Block, ToolCard, View } from "../../../core/views.ts";
import { say, useLanguage } from "./language.ts";
import { box, button, type Child, h, useState } from "./react.ts";

/** A call that is still running has no `content`. */
export interface ToolCall {
  content?: { text?: string }[];
  isError?: boolean;
}

const PREVIEW = /^(?:.*\n?){0,6}/;
const PREVIEW_LENGTH = 480;

export function ResultCard({ card, block }: { card: ToolCard; block: ToolCall }): Child {
  useLanguage();
  const { summary, failed, blocks } = viewOf(card, block);
  return h(
    "details",
    // An error's start is in the row, and the model often corrects it at once.
    { className: "tp tp-result", open: !block.isError, "aria-busy": !block.content },
    h("summary", null, say(card.title), box(failed ? "problem" : "note", summary !== undefined && `· ${say(summary)}`)),
    blocks.length > 0 && box("panel", ...blocks.map(draw)),
  );
}

function viewOf(card: ToolCard, { content, isError }: ToolCall): View {
  if (!content) return { summary: { en: "Running…", zh: "运行中…" }, blocks: [] };
  const text = content.map(({ text }) => text).join("\n") || say({ en: "Stopped", zh: "已中止" });
  if (isError) return { summary: text.slice(0, PREVIEW_LENGTH), failed: true, blocks: [{ kind: "problem", text }] };
  try {
    return card.view(JSON.parse(text) as never);
  } catch {
    // DSH shortens a very long result, which is then no longer JSON.
    return { blocks: [{ kind: "text", text }] };
  }
}

function draw(block: Block): Child {
  switch (block.kind) {
    case "bars":
      return box(
        "bars",
        box("head", say(block.title), box("note", say(block.note))),
        ...block.bars.flatMap(([label, share]) => [
          h("span", null, say(label)),
          h("progress", { value: share, "aria-label": say(label) }),
          box("note", `${Math.round(share * 100)}%`),
        ]),
      );
    case "json":
      return h(Copyable, { text: JSON.stringify(block.value, null, 2) });
    case "facts":
      return box(
        "facts",
        ...block.facts.map(([label, value]) => value !== undefined && box("head", box("note", say(label)), say(value))),
      );
    case "text":
      return block.text && h(Expandable, block);
    case "problem":
      return block.text && box("problem", block.text);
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
  return box("json", h("pre", { tabIndex: 0 }, text), button(say(label), copy));
}

function Expandable({ text }: { text: string }): Child {
  const [open, setOpen] = useState(false);
  const preview = PREVIEW.exec(text.slice(0, PREVIEW_LENGTH))?.[0].trimEnd();
  const isLong = preview !== text.trimEnd();
  const label = open ? { en: "Show less", zh: "收起" } : { en: "Show all", zh: "展开全文" };
  return box(
    "text",
    h("div", null, open || !isLong ? text : `${preview} …`),
    isLong && button(say(label), () => setOpen(!open), { "aria-expanded": open }),
  );
}
