// The languages in which people are addressed. Models are addressed in English.

export type Language = "en" | "zh";
export type Text = Record<Language, string>;
