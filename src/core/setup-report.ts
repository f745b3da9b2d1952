// What a plugin tells a person about its set-up, on a form.

import type { Text } from "../lib/language.ts";

export interface SetupLine {
  text: Text;
  /** A fault cannot work, and a doubt probably does not; `off` is the user's wish. Other lines say what is in force. */
  level?: "fault" | "doubt" | "off";
}

/** A saved choice that is suspended until the user makes it again. */
export interface Suspension {
  setting: string;
  /** What is suspended, and what confirming it would allow. */
  text: Text;
}

export const fact = (en: string, zh: string): SetupLine => ({ text: { en, zh } });
export const doubt = (en: string, zh: string): SetupLine => ({ text: { en, zh }, level: "doubt" });
export const fault = (en: string, zh: string): SetupLine => ({ text: { en, zh }, level: "fault" });
