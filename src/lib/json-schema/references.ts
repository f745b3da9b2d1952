// Resolves references within one schema document. Nothing is ever fetched.
import { isObject, type Json, type JsonObject } from "../json.ts";
import { isSchema, subschemas } from "./keywords.ts";
import { invalidSchema, placeOf, quote } from "./text.ts";

const DOCUMENT_URI = "schema:/";

/** The root, or a subschema with its own `$id`: what `#` means inside it. */
export type Resource = {
  uri: string;
  root: Json;
  place: string;
  anchors: Map<string, Located>;
  /** `$recursiveAnchor` is kept under the empty name. */
  dynamicAnchors: Map<string, Located>;
};
export type Located = { schema: Json; place: string; resource: Resource };

export class References {
  readonly root: Located;
  readonly draft: number | undefined;
  readonly #resources = new Map<string, Resource>();
  readonly #located = new Map<Json, Located>();

  constructor(root: JsonObject | boolean) {
    this.draft = isObject(root) ? legacyDraft(root) : undefined;
    this.root = this.locate(root, "#", this.#addResource(DOCUMENT_URI, root, "#"));
  }

  /** Records the identifiers in `schema` and below, the first time that it is met. */
  locate(schema: Json, place: string, outer: Resource): Located {
    if (!isObject(schema)) return { schema, place, resource: outer };
    const known = this.#located.get(schema);
    if (known) return known;
    const [address, fragment] = this.#idOf(schema, place).split("#");
    const resource = address ? this.#addResource(absolute(address, outer), schema, place) : outer;
    const located = { schema, place, resource };
    this.#located.set(schema, located);
    for (const name of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
      if (name && typeof name === "string") resource.anchors.set(name, located);
    }
    if (typeof schema.$dynamicAnchor === "string") resource.dynamicAnchors.set(schema.$dynamicAnchor, located);
    if (schema.$recursiveAnchor === true) resource.dynamicAnchors.set("", located);
    for (const [child, childPlace] of subschemas(schema, place)) this.locate(child, childPlace, resource);
    return located;
  }

  /** What the `$ref` of a schema in this document names. Undefined if nothing. */
  targetOf(schema: JsonObject): Json | undefined {
    const from = this.locate(schema, "#", this.root.resource);
    return typeof schema.$ref === "string" ? this.lookUp(from, schema.$ref).target?.schema : undefined;
  }

  /** Throws, with the place and the next step, if the reference names nothing. */
  resolve(from: Located, keyword: string, reference: string): Located {
    const { resource, target } = this.lookUp(from, reference);
    if (target) return target;
    throw invalidSchema(
      placeOf(from.place, keyword),
      resource
        ? `${quote(reference)} points at no schema. Define it, or correct the reference.`
        : `${
          quote(reference)
        } is in another document, and nothing is fetched. Copy it into $defs and refer to it there.`,
      resource
        ? `${quote(reference)} 没有指向任何 Schema。请定义它，或更正引用。`
        : `${quote(reference)} 位于另一个文档中，不会被获取。请把它复制到 $defs 再引用。`,
    );
  }

  /** No `resource` means that the reference names another document. */
  lookUp(from: Located, reference: string): { resource?: Resource; target?: Located } {
    const [address, fragment = ""] = reference.split("#");
    const resource = address ? this.#resources.get(absolute(address, from.resource)) : from.resource;
    if (!resource) return {};
    // Many schemas put an id on every subschema and still mean the document by "#".
    const inDocument = (): Located | undefined => address ? undefined : this.#find(this.root.resource, fragment);
    return { resource, target: this.#find(resource, fragment) ?? inDocument() };
  }

  #find(resource: Resource, fragment: string): Located | undefined {
    const keys = pointerKeys(`#${fragment}`);
    if (!keys) return resource.anchors.get(fragment);
    let [node, place]: [Json | undefined, string] = [resource.root, resource.place];
    for (const key of keys) {
      if (typeof node !== "object" || node === null || !Object.hasOwn(node, key)) return undefined;
      resource = this.#located.get(node)?.resource ?? resource;
      [node, place] = [Reflect.get(node, key), placeOf(place, key)];
    }
    return isSchema(node) ? this.locate(node, place, resource) : undefined;
  }

  #idOf(schema: JsonObject, place: string): string {
    if (this.draft && "$ref" in schema && place !== "#") return "";
    // After draft-04 a nested `id` is only a label, as in what zod emits.
    const id = schema.$id ?? ((this.draft && this.draft <= 4) || place === "#" ? schema.id : undefined);
    return typeof id === "string" ? id : "";
  }

  #addResource(uri: string, root: Json, place: string): Resource {
    const resource = { uri, root, place, anchors: new Map(), dynamicAnchors: new Map() };
    if (!this.#resources.has(uri)) this.#resources.set(uri, resource);
    return resource;
  }
}

function absolute(address: string, base: Resource): string {
  return URL.canParse(address, base.uri) ? new URL(address, base.uri).href : address;
}

/** The draft that `$schema` names, if it is one of those (3 to 7) in which `$ref` hides its siblings. */
function legacyDraft(root: JsonObject): number | undefined {
  const match = typeof root.$schema === "string" && /draft-0([3-7])/.exec(root.$schema);
  return match ? Number(match[1]) : undefined;
}

/** The keys that a URI fragment such as `#/$defs/a~1b` steps through, or undefined if it is no JSON Pointer. */
function pointerKeys(fragment: string): string[] | undefined {
  try {
    const [start, ...keys] = decodeURIComponent(fragment).split("/");
    return start === "#" ? keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")) : undefined;
  } catch {
    return undefined;
  }
}
