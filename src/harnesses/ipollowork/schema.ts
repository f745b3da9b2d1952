// The part of iPolloWork 0.x's manifest rules that these packages use. It answers any breach with a bare 500.

import * as v from "valibot";
import { PluginError } from "../../lib/errors.ts";
import type { Files } from "../../lib/generated.ts";

const RESERVED_IDS = ["storage", "media-center", "google-workspace", "openai-image-generation"];
const FOLDERS = { "skill": "skills/", "command": "commands/", "local-service": "service/", "file": "" };

const matching = (pattern: RegExp, rule: string): v.GenericSchema<string> =>
  v.pipe(v.string(), v.regex(pattern, `must be ${rule}`));
const Words = matching(/\S/, "some text");
const Id = matching(/^[a-z0-9]+([._-][a-z0-9]+)*$/, "lowercase letters and digits joined by single . _ or -");
const PathId = matching(/^[a-z0-9]+([._/-][a-z0-9]+)*$/, "lowercase letters and digits joined by single . _ / or -");
const Path = v.pipe(
  v.string(),
  v.check((path) => path.split("/").every((part) => !/^\.{0,2}$|\\/.test(part)), "must be a plain relative path"),
);

function listOf<Item extends { id: string }>(item: v.GenericSchema<Item>): v.GenericSchema<Item[]> {
  return v.pipe(
    v.array(item),
    v.nonEmpty("must not be empty"),
    v.check((items) => new Set(items.map(({ id }) => id)).size === items.length, "must not repeat an id"),
  );
}

const Action = v.strictObject({
  id: Id,
  title: Words,
  description: Words,
  effect: v.optional(v.picklist(["read", "write", "destructive"])),
  inputSchema: v.optional(v.looseObject({})),
});

const located = { id: Id, path: Path, label: v.optional(Words), description: v.optional(Words) };
const Resource = v.pipe(
  v.variant("type", [
    v.strictObject({ type: v.picklist(["skill", "command", "file"]), ...located }),
    v.strictObject({
      type: v.literal("local-service"),
      ...located,
      environment: v.optional(v.array(matching(/^[A-Za-z_]\w*$/, "a variable's name"))),
      actions: listOf(Action),
    }),
  ]),
  v.check(({ type, path }) => path.startsWith(FOLDERS[type]), "must lie in the folder for its type"),
);

const FormField = v.strictObject({
  id: matching(/^[A-Za-z][\w.-]*$/, "a letter, then letters, digits, . _ or -"),
  label: Words,
  description: v.optional(Words),
  placeholder: v.optional(Words),
  secret: v.optional(v.boolean()),
  required: v.optional(v.boolean()),
});

const Form = v.strictObject({
  id: Id,
  connectionId: PathId,
  kind: v.literal("secret-form"),
  label: Words,
  description: v.optional(Words),
  fields: listOf(FormField),
});

const ManifestSchema = v.strictObject({
  schemaVersion: v.literal(2),
  id: v.pipe(Id, v.notValues(RESERVED_IDS, "is reserved")),
  name: Words,
  description: Words,
  source: v.strictObject({
    format: v.literal("ipollowork-extension-manifest"),
    origin: v.literal("local"),
    trusted: v.literal(false),
  }),
  package: v.strictObject({
    version: matching(/^\d+\.\d+\.\d+(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?$/, "a semantic version"),
    updateId: PathId,
    publisher: v.optional(v.strictObject({ id: Id, name: Words })),
  }),
  permissions: v.optional(listOf(v.strictObject({ id: v.literal("network"), reason: Words }))),
  authorization: v.optional(v.strictObject({ methods: listOf(Form) })),
  resources: listOf(Resource),
});

/** As it is before the checksum and the signature are added. */
export type Manifest = v.InferOutput<typeof ManifestSchema>;
export type Resource = v.InferOutput<typeof Resource>;
export type FormField = v.InferOutput<typeof FormField>;

export type Part = [resource: Resource, content: string];

export interface Package {
  manifest: Manifest;
  files: Files;
}

/** Throws one error that names every breach. */
export function validate({ manifest, files }: Package, keyId?: string): void {
  const Checked = v.object({ manifest: ManifestSchema, keyId: v.optional(Id) });
  const { issues = [] } = v.safeParse(Checked, { manifest, keyId });
  const faults = [
    ...issues.map((issue) => `${v.getDotPath(issue)}: ${issue.message}`),
    ...manifest.resources.filter(({ path }) => !(path in files)).map(({ path }) => `${path}: is not in the package`),
  ];
  if (faults.length === 0) return;
  const step = "Correct the release option or the plugin's declaration.";
  throw new PluginError("invalid_manifest", `iPolloWork would refuse ${manifest.id}. ${faults.join("; ")}. ${step}`);
}
