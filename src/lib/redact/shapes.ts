// What a word looks like, whatever stands around it: made by a generator, thought up by a person, or written as code.

/** Enough to judge a value by, however long it is. */
export const SAMPLE_LENGTH = 160;

/** Every generated key holds one. */
export const LONG_WORD = /[\w+/-]{16}/;

const UNPRONOUNCEABLE = /^[^aeiouy]*$|[^aeiouy]{5}|q[^ul]|[jvz][^aeiouysz]|[^aeiou]x|[^aeioubdn]j/;
/** Names that end in a number, as passwords do. */
const STANDARD =
  /^(?:rfc|iso|issue|bug)|(?:sha|utf|base|int|char|float|aes|rsa|pkcs|win|arm|crypt|atomic[ui]|x|ed)[#-]?(?:1[26]|32|64|256|384|509|51[02]|25519)(?![\d!@#%])/i;
/** How people make a password of words. */
const HABITS = [
  /^[A-Za-z][^_-]*\d\d[!@#$%^&*]*$/, // summer2026
  /^[A-Za-z](?=[^_-]*$).*(?:\d[!@#$%^&*]|[!@#%^&*].*\d)/, // summer@7
  /^[A-Z][a-z]*\d[a-z]+\d[^_-]*$/, // Tr0ub4dor
  /^(?=.*\d\d)[A-Z][a-z]+\d*(?:-[A-Za-z]+\d*)+$|^(?:[A-Za-z]+-){2,}\d{2,4}$/, // Cobalt77-river, plum-orbit-55
];

/** The parts of a name, in lower case. */
export function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-zñ]+|[A-Z]+(?![a-z])|\d+|[\u0400-\u04ff\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7af]+/g) ??
    []).map((word) => word.toLowerCase());
}

/** Generated text changes between letters, digits and cases far more often than names do, or cannot be pronounced. */
export function looksRandom(value: string): boolean {
  const { length, changes, readable } = measure(value);
  return (changes >= 3 && changes > length * 0.27 && readable < length * 0.75) ||
    (length >= 16 && readable < length * 0.5) || /\d{6}/.test(value.slice(0, SAMPLE_LENGTH));
}

/** Random, in both cases, and with lone characters, as names have not. Digests and UUIDs are of one case only. */
export function looksLikeKey(word: string): boolean {
  const { length, changes, readable, lone } = measure(word);
  return changes > length * 0.25 && readable < length * 0.55 && lone >= 2 &&
    /[g-z]\d*[A-Z]/.test(word) && !word.startsWith("0x");
}

/** Counts letters and digits, the changes among them that no separator marks, the letters in words, and lone ones. */
function measure(value: string): Record<"length" | "changes" | "readable" | "lone", number> {
  const sample = value.slice(0, SAMPLE_LENGTH);
  const words = wordsOf(sample);
  return {
    length: words.join("").length,
    changes: words.length - (sample.match(/[A-Za-z\d]+/g) ?? []).length,
    readable: words.filter((word) => word.length >= 3 && !UNPRONOUNCEABLE.test(word)).join("").length,
    lone: words.filter((word) => word.length === 1).length,
  };
}

/** Not something a sentence would hold: it has a digit or a symbol in it, or is random. */
export function looksInvented(value: string): boolean {
  return /\d|[A-Za-z][!@#$%^&*+]/.test(value) || looksRandom(value);
}

/** Not a digest, a part of a URL, or a name such as Uint32Array. */
export function looksLikePassword(word: string): boolean {
  if (!/^(?=.*[g-z])[\w!@#$%^&*+?~-]{8,40}$/.test(word) || /%[23][\dA-F]/.test(word) || STANDARD.test(word)) {
    return false;
  }
  return looksLikeStrongPassword(word) || looksLikeKey(word) || HABITS.some((habit) => habit.test(word));
}

/** Unrelated words strung together, as password managers suggest. */
export function looksLikePassphrase(word: string): boolean {
  return /^(?:[A-Z]?[a-z]{3,12}-){2,7}[A-Z]?[a-z]{3,12}$/.test(word);
}

/** As a password policy wants it: both cases, a digit and a symbol. Not an address, an escape, a variable or a sum. */
export function looksLikeStrongPassword(word: string): boolean {
  return /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[!@#$%^&*])[A-Za-z\d][\w!@#$%^&*+?~-]{7,39}$/.test(word) &&
    !/\*\*\d|_\w*[_*]|^[A-Za-z]+\d[A-Z][a-z]\w*\$[A-Za-z]*$|\$\d$/.test(word);
}
