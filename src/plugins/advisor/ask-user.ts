// Shows the person the exact text and takes their answer. After an edit they are asked again.

import type { Approval, User } from "../../core/user.ts";
import { TooLargeError } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import type { Language } from "../../lib/language.ts";
import { kindsOf } from "../../lib/redact/kind-names.ts";
import { clip, visible } from "../../lib/text.ts";
import type { Consultation } from "./consultation.ts";
import type { Section } from "./draft.ts";
import { briefQuestion, FIELD_NAMES, type Reason, REASONS, WORDS } from "./wording.ts";

const MAX_PREVIEWS = 20;

export async function askUser(consultation: Consultation, reason: Reason | undefined, user: User): Promise<Approval> {
  const { language } = user;
  let notice: string[] = [];
  for (let shown = 0; shown < MAX_PREVIEWS; shown++) {
    const { draft: { text, sections }, setup: { advisor: { model, service } } } = consultation;
    const endpoint = service.shownAs?.[language] ?? service.endpoint;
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
      user.approve({ question: WORDS.question[language], facts, warnings, brief, text, textFile, isInArguments })
    );
    if (answer !== "edit") return answer;
    // The preview also tells a card that the request waits for the user.
    const edited = await consultation.withPreview(() => edit(sections, user));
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
  { draft, decision, reviewerFailure }: Consultation,
  reason: Reason | undefined,
  language: Language,
): string[] {
  // Quoted, because the reviewer's words are a model's.
  const quoted = reason === "reviewer" ? ` ${JSON.stringify(clip(decision.reason ?? "", 200))}` : "";
  return [
    draft.masked.length > 0 && `${WORDS.masked[language]} ${kindsOf(draft.masked)[language]}`,
    draft.exposed.length > 0 && `${WORDS.exposed[language]} ${kindsOf(draft.exposed)[language]}`,
    reviewerFailure?.[language] ?? (reason && REASONS[reason][language] + quoted),
  ].filter((fact) => typeof fact === "string");
}

async function edit(sections: Section[], { editor, language }: User): Promise<Section[]> {
  const changes = changesTo(sections, language);
  const labels = changes.map(({ label }) => label);
  const { section: chosen, drops } = changes[await editor?.choose(WORDS.whatToChange[language], labels) ?? -1] ?? {};
  if (!chosen || drops) return sections.filter((section) => section !== chosen);
  const text = await editor?.rewrite(WORDS.typeNew[language], chosen.text) ?? chosen.text;
  return sections.map((section) => section === chosen && text !== chosen.text ? { ...section, text } : section);
}

function changesTo(sections: Section[], language: Language): { label: string; section: Section; drops?: boolean }[] {
  let pieces = 0;
  return sections.flatMap((section) => {
    const { role, title, zh = title, text } = section;
    const gap = language === "zh" && role === "field" ? "" : " ";
    // Numbered, since two pieces may share a title.
    const name = role === "field"
      ? FIELD_NAMES[title]?.[language]
      : `#${++pieces} ${visible(clip(language === "zh" ? zh : title, 100))}`;
    const drop = { label: WORDS.drop[language] + gap + name, section, drops: true };
    if (role !== "field") return [drop];
    const rewrite = { label: WORDS[text.trim() ? "rewrite" : "add"][language] + gap + name, section };
    return text.trim() && title !== "Question" ? [rewrite, drop] : [rewrite];
  });
}
