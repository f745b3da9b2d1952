// iPolloWork 0.x's rules for a manifest, written apart from the release's own check so that each can catch the other.
// Parts that no package of ours has (UI, MCP, engine bindings) are left out, and so refused.
import * as v from "valibot";

const { array, boolean, literal, optional, picklist, pipe, regex, strictObject, string } = v;
const Text = pipe(string(), v.nonEmpty());
const Id = pipe(string(), regex(/^[a-z0-9]+([._-][a-z0-9]+)*$/));
const PathId = pipe(string(), regex(/^[a-z0-9]+([._/-][a-z0-9]+)*$/));
const some = (item) => pipe(array(item), v.nonEmpty());
const resource = (type, path, more) =>
  strictObject({
    type: literal(type),
    id: Id,
    path: pipe(string(), regex(path)),
    label: optional(Text),
    description: optional(string()),
    required: optional(boolean()),
    ...more,
  });

const Action = strictObject({
  id: Id,
  title: Text,
  description: Text,
  effect: optional(picklist(["read", "write", "destructive"])),
  inputSchema: optional(v.looseObject({})),
});

const Method = strictObject({
  id: Id,
  connectionId: PathId,
  kind: literal("secret-form"),
  label: Text,
  description: optional(string()),
  fields: some(strictObject({
    id: pipe(string(), regex(/^[A-Za-z][\w.-]*$/)),
    label: Text,
    description: optional(string()),
    placeholder: optional(string()),
    secret: optional(boolean()),
    required: optional(boolean()),
  })),
});

export const Manifest = strictObject({
  schemaVersion: literal(2),
  id: pipe(Id, v.notValues(["storage", "media-center", "google-workspace", "openai-image-generation"])),
  name: Text,
  description: string(),
  source: strictObject({
    format: literal("ipollowork-extension-manifest"),
    origin: optional(literal("local")),
    trusted: literal(false),
  }),
  package: strictObject({
    version: pipe(string(), regex(/^\d+\.\d+\.\d+([-+][\w.+-]+)?$/)),
    updateId: PathId,
    publisher: optional(strictObject({ id: Id, name: Text })),
    checksum: optional(strictObject({ algorithm: literal("sha256"), value: pipe(string(), regex(/^[\da-f]{64}$/i)) })),
    signature: optional(strictObject({ algorithm: literal("ed25519"), keyId: Id, value: pipe(string(), v.base64()) })),
  }),
  permissions: optional(array(strictObject({
    id: picklist(["network", "workspace-read", "workspace-write", "process"]),
    reason: Text,
    optional: optional(boolean()),
  }))),
  authorization: optional(strictObject({ required: optional(boolean()), methods: array(Method) })),
  resources: pipe(
    array(v.variant("type", [
      resource("skill", /^skills\//),
      resource("command", /^commands\/.*\.md$/),
      resource("file", /./),
      resource("local-service", /^service\//, { environment: optional(array(Text)), actions: some(Action) }),
    ])),
    v.check((all) => new Set(all.map(({ id }) => id)).size === all.length),
    v.check((all) => all.filter(({ type }) => type === "local-service").length <= 1),
  ),
});
