// Untrusted text made safe to show: it can neither hide characters nor break out of its frame.

/** Text, since a literal's Unicode classes are worked out at every start. */
const UNSEEN = "(?![\\n\\t])[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\p{Default_Ignorable_Code_Point}]";

/** A Markdown code block whose fence is longer than any run of backticks inside. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** Spells out control, direction and zero-width characters, which a screen would hide or obey. */
export function visible(text: string): string {
  return text.replace(new RegExp(UNSEEN, "gu"), (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

export function clip(text: string, length = 80): string {
  return text.length <= length ? text : `${text.slice(0, length).toWellFormed()}…`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
