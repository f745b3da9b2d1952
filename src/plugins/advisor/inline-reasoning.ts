// Some servers leave a model's reasoning in its text, between tags. A tag that the advice quotes is not one of those.

const NAMES = ["think", "thought", "thinking"];
const NAME = `(${NAMES.join("|")})`;
const OPENED = new RegExp(`^\\s*<${NAME}>`);
/** The chat template wrote the opening tag. The closing one starts a line, or follows a word or a sentence directly. */
const ONLY_CLOSED = new RegExp(`(?<=^|\\n|[\\p{L}\\p{N}]|[.!?。！？…][)"”]? ?)</${NAME}>(?!["'\`”’)])\\s*`, "u");

export function withoutReasoning(text: string): string {
  const name = OPENED.exec(text)?.[1];
  // A sentence about the tag may start with it.
  if (name && /^\s*<\w+> [a-z]/.test(text) && !text.includes(`</${name}>`)) return text;
  if (name) return text.replace(new RegExp(`^[^]*?((?<!\`)</${name}>\\s*|$)`), "");
  // Compiling the pattern takes a millisecond.
  const closing = text.includes("</th") && ONLY_CLOSED.exec(text);
  if (!closing) return text;
  const before = text.slice(0, closing.index);
  const isQuoted = before.includes(`<${closing[1]}>`) || endsInCode(before);
  return isQuoted ? text : text.slice(closing.index + closing[0].length);
}

function endsInCode(text: string): boolean {
  const isOdd = (part: string, marks: RegExp): boolean => (part.match(marks)?.length ?? 0) % 2 === 1;
  return isOdd(text, /^ *(```|~~~)/gm) || isOdd(text.slice(text.lastIndexOf("\n") + 1), /`+/g);
}

/**
 * Gives the advice in each piece of a reply as it arrives, which is nothing while the model reasons. Reasoning with no
 * opening tag cannot be known in time, and passes.
 */
export function liveAdvice(): (piece: string) => string {
  let held: string | undefined = "";
  let isInside = false;
  return (piece) => {
    if (held === undefined) return piece;
    held += piece;
    if (isInside && !piece.includes(">")) return "";
    const start = held.trimStart();
    if (NAMES.some((name) => `<${name}>`.startsWith(start))) return "";
    const advice = withoutReasoning(held);
    isInside = !advice && !/>\s*$/.test(start);
    if (advice) held = undefined;
    return advice;
  };
}
