// Shows the person the exact text and takes their answer. After an edit they are asked again.

import type { Approval, User } from "../../core/user.ts";
import { TooLargeError } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import type { Language } from "../../lib/language.ts";
import { clip, visible } from "../../lib/text.ts";
import type { Consultation } from "./consultation.ts";
import type { Section } from "./draft.ts";
import { briefQuestion, FIELD_NAMES, type Reason, REASONS, WORDS } from "./wording.ts";

const MAX_PREVIEWS = 20;

export async function askUser(
  consultation: Consultation,
  reason: Reason | undefined,
  user: User,
): Promise<Approval> {
  const { language } = user;
  let notice: string[] = [];
  for (let shown = 0; shown < MAX_PREVIEWS; shown++) {
    const { draft: { text, sections }, setup: { advisor: { model, service: { endpoint } } } } = consultation;
    const bytes = byteLength(text);
    const warnings = [...warningsOf(consultation, reason, language), ...notice];
    const facts = [
      `${WORDS.destination[language]} ${endpoint}`,
      `${WORDS.model[language]} ${model}`,
      `${WORDS.size[language]} ${bytes} ${WORDS.bytes[language]}`,
      ...warnings,
    ];
    const brief = [briefQuestion(bytes, model, endpoint)[language], warnings.join(" · ")].filter(Boolean);
    // The arguments name no destination, and spell out no invisible character.
    const isInArguments = reason !== "endpoint" && visible(text) === text && sections.every(({ isRead }) => !isRead);
    const answer = await consultation.withPreview((textFile) =>
      user.approve({ question: WORDS.question[language], facts, brief, text, textFile, isInArguments })
    );
    if (answer !== "edit") return answer;
    const edited = await edit(sections, user);
    try {
      consultation.revise(edited);
      notice = [];
    } catch (error) {
      if (!(error instanceof TooLargeError)) throw error;
      notice = [WORDS.overLimit[language]];
    }
  }
  return "unanswered";
}

function warningsOf(
  { draft, decision }: Consultation,
  reason: Reason | undefined,
  language: Language,
): string[] {
  // Quoted, because the reviewer's words are a model's.
  const quoted = reason === "reviewer" ? ` ${JSON.stringify(clip(decision.reason ?? "", 200))}` : "";
  return [
    draft.masked.length > 0 && `${WORDS.masked[language]} ${draft.masked.join(", ")}`,
    draft.exposed.length > 0 && `${WORDS.exposed[language]} ${draft.exposed.join(", ")}`,
    reason && REASONS[reason][language] + quoted,
  ].filter((fact) => typeof fact === "string");
}

async function edit(sections: Section[], { editor, language }: User): Promise<Section[]> {
  const options = sections.map(({ role, title }, n) =>
    role === "field"
      ? `${WORDS.rewrite[language]} ${FIELD_NAMES[title]?.[language]}`
      // Numbered, since two pieces may share a title.
      : `${WORDS.drop[language]} #${sections.slice(0, n + 1).filter(({ role }) => role !== "field").length} ${
        visible(clip(title, 100))
      }`
  );
  const chosen = sections[await editor?.choose(WORDS.whatToChange[language], options) ?? -1];
  if (chosen?.role !== "field") return sections.filter((section) => section !== chosen);
  const text = await editor?.rewrite(WORDS.typeNew[language], chosen.text) ?? chosen.text;
  return sections.map((section) => section === chosen && text !== chosen.text ? { ...section, text } : section);
}
