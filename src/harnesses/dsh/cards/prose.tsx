// The blocks of running text in a result card.
/** @jsx h */

import type { ProseBlock } from "../../../core/call-views.ts";
import type { MarkdownNode } from "../../../lib/markdown.ts";
import { Copyable, CopyButton } from "./copyable.tsx";
import { say } from "./language.ts";
import { type Child, h } from "./react.ts";

export function Prose({ block }: { block: ProseBlock }): Child {
  if (!block.text) return false;
  switch (block.kind) {
    case "markdown":
      return (
        <div className="tp-json">
          <div className="tp-markdown" tabIndex={0}>{block.nodes.map(draw)}</div>
          <CopyButton text={block.text} />
        </div>
      );
    case "folded":
      return (
        <details className="tp-folded">
          <summary>{say(block.title)}</summary>
          <Copyable text={block.text} />
        </details>
      );
    case "sentence":
      return <div className={block.failed ? "tp-problem" : undefined}>{say(block.text)}</div>;
  }
}

function draw(node: MarkdownNode, key: number): Child {
  if (typeof node === "string") return node;
  const { tag, start, children } = node;
  if (tag === "pre") return <Copyable key={key} text={children.join("")} />;
  // React refuses even an empty list of children for a rule or a break.
  return h(tag, { key, start }, children.length > 0 ? children.map(draw) : undefined);
}
