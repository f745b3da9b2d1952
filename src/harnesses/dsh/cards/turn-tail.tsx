// DSH 0.2 folds a finished turn's cards away. This draws the turn's answer again beneath the fold.
/** @jsx h */

import type { ToolCard } from "../../../core/views.ts";
import { type Child, h } from "./react.ts";
import { ResultCard, type ToolCall } from "./result-card.tsx";

interface CallTree extends ToolCall {
  call?: { name: string };
  /** What a program called. */
  subCalls?: CallTree[];
}

interface Chat {
  locations: { getTurn(turn: number): string[] };
  nodes: { get(key: string): { kind: string; data: { root: CallTree } } | undefined };
}

export interface TailProps {
  turn: { turn: number };
  useChat<Value>(select: (chat: Chat) => Value): Value;
}

export function TurnAnswer({ turn, useChat, tool, card }: TailProps & { tool: string; card: ToolCard }): Child {
  const block = useChat(({ locations, nodes }) =>
    locations.getTurn(turn.turn).map((key) => nodes.get(key))
      .flatMap((node) => node?.kind === "tool-call" ? callsIn(node.data.root) : [])
      .findLast(({ call, content }) => call?.name === tool && content)
  );
  // A later answer that was refused has withdrawn the earlier.
  return block && !block.isError && (
    <div className="tp-tail">
      <ResultCard card={card} block={block} />
    </div>
  );
}

function callsIn(call: CallTree): CallTree[] {
  return [call, ...call.subCalls?.flatMap(callsIn) ?? []];
}
