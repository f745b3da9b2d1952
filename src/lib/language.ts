// The languages in which people are addressed. Models are addressed in English.

export type Language = "en" | "zh";
export type Text = Record<Language, string>;

/** The sentences that are there, one after another. Undefined for none. */
export function sentences(...parts: (Text | false | undefined)[]): Text | undefined {
  const given = parts.filter((part) => !!part);
  return given[0] && { en: given.map(({ en }) => en).join(" "), zh: given.map(({ zh }) => zh).join("") };
}
