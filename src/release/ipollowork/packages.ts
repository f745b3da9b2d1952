// A plugin's two iPolloWork 0.x packages: the service, which must be signed, and its skills and commands alone.

import { actionIdOf, FORM_ID } from "../../adapters/ipollowork/names.ts";
import { environmentOf, packageName } from "../../host/define.ts";
import { defaultOf, expectationOf, type Field, type Text } from "../../host/fields.ts";
import type { Plugin } from "../../host/types.ts";
import { skillFile } from "../folder.ts";
import { inputSchemaOf } from "../schemas.ts";
import { LICENSE, VERSION } from "../project.ts";
import type { FormField, Manifest, Package, Resource } from "./schema.ts";

type Part = [resource: Resource, content: string];

const TEXTS = {
  network: { en: "Calls the service that you set up.", zh: "调用你配置的服务。" },
  form: { en: "Settings", zh: "设置" },
  formHint: { en: "Each save replaces the whole form.", zh: "每次保存都会替换整个表单。" },
  promptsOnly: { en: "skills and commands", zh: "技能与命令" },
};

export function servicePackage(plugin: Plugin, code: string, publisher: string): Package {
  const id = packageName(plugin);
  const service: Resource = {
    type: "local-service",
    id: "service",
    path: `service/${plugin.id}.mjs`,
    label: bilingual(plugin.title),
    environment: environmentOf(plugin),
    actions: plugin.tools.map((tool) => ({
      id: actionIdOf(plugin, tool),
      title: tool.title,
      description: tool.description,
      effect: "read",
      inputSchema: inputSchemaOf(tool),
    })),
  };
  const licence: Part = [{ type: "file", id: "license", path: "LICENSE" }, LICENSE];
  const { manifest, files } = assemble(id, plugin.title, plugin, publisher, [
    [service, code],
    ...promptsOf(plugin),
    licence,
  ]);
  manifest.package.publisher = { id: publisher, name: publisher };
  if (plugin.tools.some(({ usesNetwork }) => usesNetwork)) {
    manifest.permissions = [{ id: "network", reason: bilingual(TEXTS.network) }];
  }
  const fields = Object.entries(plugin.fields).filter(([, { shownOn }]) => shownOn !== "harness").map(formField);
  if (fields.length > 0) {
    const texts = { label: bilingual(TEXTS.form), description: bilingual(TEXTS.formHint) };
    manifest.authorization = { methods: [{ id: FORM_ID, connectionId: id, kind: "secret-form", ...texts, fields }] };
  }
  return { manifest, files };
}

/** What any client imports unsigned, to go with the file as an MCP server. Undefined when there is nothing. */
export function promptsPackage(plugin: Plugin, publisher: string): Package | undefined {
  const parts = promptsOf(plugin);
  if (parts.length === 0) return undefined;
  const { title: { en, zh } } = plugin;
  const title = { en: `${en} (${TEXTS.promptsOnly.en})`, zh: `${zh}（${TEXTS.promptsOnly.zh}）` };
  // An id of its own: iPolloWork would take the signed package of the same version for "unchanged".
  const { manifest, files } = assemble(`${packageName(plugin)}-skills`, title, plugin, publisher, parts);
  // Undeclared, because an unsigned package may declare no file outside its prompts' folders.
  return { manifest, files: { ...files, LICENSE } };
}

function assemble(id: string, title: Text, plugin: Plugin, publisher: string, parts: Part[]): Package {
  const manifest: Manifest = {
    schemaVersion: 2,
    id,
    name: bilingual(title),
    description: bilingual(plugin.description),
    source: { format: "ipollowork-extension-manifest", origin: "local", trusted: false },
    package: { version: VERSION, updateId: `${publisher}/${id}` },
    resources: parts.map(([resource]) => resource),
  };
  return { manifest, files: Object.fromEntries(parts.map(([{ path }, content]) => [path, content])) };
}

function promptsOf({ skill, finalAnswer }: Plugin): Part[] {
  const parts: Part[] = [];
  if (skill) parts.push([{ type: "skill", id: skill.name, path: `skills/${skill.name}/SKILL.md` }, skillFile(skill)]);
  if (finalAnswer) {
    const { name, prompt } = finalAnswer.command;
    const description = bilingual(finalAnswer.command.description);
    parts.push([
      { type: "command", id: name, path: `commands/${name}.md`, description },
      `---\ndescription: ${JSON.stringify(description)}\n---\n\n${prompt}\n\n$ARGUMENTS\n`,
    ]);
  }
  return parts;
}

/** The form has only text boxes, so the description says what a choice, a switch or a number may be. */
function formField([id, field]: [string, Field]): FormField {
  const fallback = defaultOf(field);
  const notes = [field.hint, fallback === undefined ? undefined : expectationOf(field)];
  return {
    id,
    label: bilingual(field.label),
    description: notes.flatMap((note) => note ? bilingual(note) : []).join(" ") || undefined,
    placeholder: fallback?.toString(),
    secret: field.kind === "secret",
    required: false,
  };
}

function bilingual({ en, zh }: Text): string {
  return en === zh ? en : `${en} / ${zh}`;
}
