// `jev_rank`: one noul an item. Unlike a choice, it does not depend on which other items share its request.

import type { Call } from "../../core/host.ts";
import { PluginError, TooLargeError } from "../../lib/errors.ts";
import { clip } from "../../lib/text.ts";
import { firstOf } from "./evaluate.ts";
import { type GivenItem, type Item, readItems } from "./items.ts";
import { MAX_ITEMS, MAX_QUESTIONS, type Questions } from "./questions.ts";
import { estimateTokens, MAX_REQUEST_BYTES, type Receipt, Session } from "./session.ts";
import type { Settings } from "./settings.ts";

const DEFAULT_TOP = 10;
/** Under Jev's 65,536 for a whole request, since tokens are only estimated. */
const REQUEST_TOKENS = 58_000;
const ASK = "For this item, is the answer to the question yes?";

export interface Ranked extends Receipt {
  ranking: { name: string; probability: number }[];
  /** How many items got an answer. */
  ranked: number;
  unranked?: { count: number; first: string[] };
}

export async function rank(
  { question, items: given, top = DEFAULT_TOP }: { question: string; items: GivenItem[]; top?: number },
  call: Call<Settings>,
): Promise<Ranked> {
  const session = await Session.open(call);
  const items = await readItems(given, MAX_ITEMS, call, session);
  for (const item of items) if ((item.text?.length ?? 0) > MAX_REQUEST_BYTES) item.wrong = "it is too long";
  await session.inTime(() => Promise.all(batchesOf(items, question).map((batch) => weigh(batch, question, session))));

  const ranking = items.flatMap(({ name, probability }) => probability === undefined ? [] : { name, probability });
  const unranked = items.flatMap(({ name, wrong }) => wrong ? `${clip(name)}: ${wrong}` : []);
  if (ranking.length === 0) {
    throw new PluginError("nothing_ranked", `No item could be ranked (${unranked[0]}). Correct that and call again.`);
  }
  return {
    ranking: ranking.sort((a, b) => b.probability - a.probability).slice(0, top),
    ranked: ranking.length,
    unranked: firstOf(unranked),
    ...session.receipt(),
  };
}

function batchesOf(items: Item[], question: string): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items.filter(({ wrong }) => !wrong)) {
    const tokens = 10 + estimateTokens(ASK + item.text);
    if (tokens > room || batches.at(-1)?.length === MAX_QUESTIONS) {
      batches.push([]);
      room = REQUEST_TOKENS - estimateTokens(question);
    }
    batches.at(-1)?.push(item);
    room -= tokens;
  }
  return batches;
}

async function weigh(batch: Item[], question: string, session: Session): Promise<void> {
  const questions: Questions = new Map(
    batch.map(({ text }, n) => [`item${n}`, { type: "noul", instructions: `${ASK}\n\n${text}` }]),
  );
  try {
    const replies = await session.ask(question, questions);
    for (const [n, item] of batch.entries()) {
      const answer = replies.answer(`item${n}`);
      // Its probability would not compare with that of an item that was read whole.
      if (replies.cut.includes(`item${n}`)) item.wrong = "it is too long for this server";
      else if ("noul" in answer) item.probability = answer.noul;
      else item.wrong = "it got no usable answer";
    }
  } catch (error) {
    // A server tells its limits only by refusing.
    if (!(error instanceof TooLargeError)) throw error;
    if (batch.length === 1) return void (batch[0]!.wrong = "it is too long");
    const halves = [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
    await Promise.all(halves.map((half) => weigh(half, question, session)));
  }
}
