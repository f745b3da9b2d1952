// A plugin's two iPolloWork 0.x packages: the service, which must be signed, and its skills and commands alone.

import { expectationOf } from "../../core/field-kinds.ts";
import { defaultOf, type Field } from "../../core/fields.ts";
import type { Built, Project } from "../../core/harness.ts";
import { environmentOf, packageName, type Plugin } from "../../core/plugin.ts";
import type { Text } from "../../lib/language.ts";
import { actionIdOf, formsOf } from "./names.ts";
import { mcpRoute, promptsOf, serviceRoute } from "./prompts.ts";
import type { FormField, Manifest, Package, Part, Resource } from "./schema.ts";
import { bilingual, TEXTS } from "./texts.ts";

type Origin = Project & { publisher: string };

export function servicePackage({ plugin, schemas, files: built }: Built, origin: Origin): Package {
  const { publisher, license } = origin;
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
      inputSchema: schemas[tool.name]!,
    })),
  };
  const licence: Part = [{ type: "file", id: "license", path: "LICENSE" }, license];
  const { manifest, files } = assemble(id, plugin.title, plugin, origin, [
    [service, built[`${plugin.id}.mjs`]!],
    ...promptsOf(plugin, serviceRoute(plugin)),
    licence,
  ]);
  manifest.package.publisher = { id: publisher, name: publisher };
  if (plugin.tools.some(({ usesNetwork }) => usesNetwork)) {
    manifest.permissions = [{ id: "network", reason: bilingual(TEXTS.network) }];
  }
  const methods = formsOf(plugin).map((form) => ({
    id: form.id,
    connectionId: form.since ? `${id}-${form.since}` : id,
    kind: "secret-form" as const,
    label: bilingual(form.since ? TEXTS.laterForm : TEXTS.form),
    description: bilingual(TEXTS.formHint),
    fields: form.fields.map(formField),
  }));
  if (methods.length > 0) manifest.authorization = { methods };
  return { manifest, files };
}

/** What any client imports unsigned, to go with the file as an MCP server. Undefined when there is nothing. */
export function promptsPackage(plugin: Plugin, origin: Origin): Package | undefined {
  const parts = promptsOf(plugin, mcpRoute(plugin));
  if (parts.length === 0) return undefined;
  const { title: { en, zh } } = plugin;
  const title = { en: `${en} (${TEXTS.promptsOnly.en})`, zh: `${zh}（${TEXTS.promptsOnly.zh}）` };
  // An id of its own: iPolloWork would take the signed package of the same version for "unchanged".
  const { manifest, files } = assemble(`${packageName(plugin)}-skills`, title, plugin, origin, parts);
  // Undeclared, because an unsigned package may declare no file outside its prompts' folders.
  return { manifest, files: { ...files, LICENSE: origin.license } };
}

function assemble(id: string, title: Text, plugin: Plugin, { version, publisher }: Origin, parts: Part[]): Package {
  const manifest: Manifest = {
    schemaVersion: 2,
    id,
    name: bilingual(title),
    description: bilingual(plugin.description),
    source: { format: "ipollowork-extension-manifest", origin: "local", trusted: false },
    package: { version, updateId: `${publisher}/${id}` },
    resources: parts.map(([resource]) => resource),
  };
  return { manifest, files: Object.fromEntries(parts.map(([{ path }, content]) => [path, content])) };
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
