// DSH 0.2 folds a finished turn's cards away. This draws those that must stay in view again, beneath the fold.
/** @jsx h */

import type { ToolCall } from "./call-view.ts";
import { type Child, h } from "./react.ts";
import { type CardTool, ResultCard } from "./result-card.tsx";

interface CallTree extends ToolCall {
  /** What a program called. */
  subCalls?: CallTree[];
}

interface Chat {
  locations: { getTurn(turn: number): string[] };
  nodes: { get(key: string): { kind: string; data: { root: CallTree } } | undefined };
}

export interface TailProps {
  sessionId: string;
  turn: { turn: number };
  useChat<Value>(select: (chat: Chat) => Value, isSame: (a: Value, b: Value) => boolean): Value;
}

export function TurnTail({ turn, useChat, sessionId, of }: TailProps & { of: CardTool }): Child {
  const calls = useChat(
    ({ locations, nodes }) =>
      locations.getTurn(turn.turn).map((key) => nodes.get(key))
        .flatMap((node) => node?.kind === "tool-call" ? callsIn(node.data.root) : [])
        .filter(({ call, content }) => call?.name === of.tool && content),
    (a, b) => a.length === b.length && a.every((call, n) => call === b[n]),
  );
  const { isAnswer } = of.card;
  // A later answer that was refused has withdrawn the earlier.
  const shown = isAnswer ? calls.slice(-1).filter(({ isError }) => !isError) : calls;
  return shown.map((block) => (
    <div key={block.callId} className="tp-tail">
      <ResultCard {...of} sessionId={sessionId} block={block} isShut={!isAnswer} />
    </div>
  ));
}

function callsIn(call: CallTree): CallTree[] {
  return [call, ...call.subCalls?.flatMap(callsIn) ?? []];
}
