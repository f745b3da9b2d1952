// Copies what a schema's `$ref`s name in other files into the schema itself, which then stands alone.
import { subschemas } from "../../../lib/json-schema/keywords.ts";
import { type Located, References } from "../../../lib/json-schema/references.ts";
import { invalidSchema, placeOf, quote } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, type JsonObject } from "../../../lib/json.ts";

/** A file that holds a schema. `open` gives the same object each time for one file. */
export interface SchemaFile {
  name: string;
  content: JsonObject;
  open(relativePath: string): SchemaFile;
}

type Found = [SchemaFile, Located];

/** Changes the content in place, and only if it names another file. */
export function bundle(root: SchemaFile): void {
  const indexes = new Map<SchemaFile, References>();
  function indexOf(file: SchemaFile): References {
    return indexes.get(file) ?? indexes.set(file, new References(file.content)).get(file)!;
  }
  function follow([file, from]: Found, reference: string): Found | undefined {
    const { resource, target } = indexOf(file).lookUp(from, reference);
    if (target) return [file, target];
    const [address = "", fragment = ""] = reference.split("#");
    const isRelative = !resource && !/^([a-z][\w+.-]*:|[\\/])/i.test(address);
    // The compiler says what is wrong with the root's.
    if (!isRelative) return file === root ? undefined : [file, resolveIn(file, from, reference)];
    const other = file.open(
      address.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`a=${escaped}`).get("a")!),
    );
    return [other, resolveIn(other, indexOf(other).root, `#${fragment}`)];
  }
  function resolveIn(file: SchemaFile, from: Located, reference: string): Located {
    return indexOf(file).resolve({ ...from, place: file.name + from.place }, "$ref", reference);
  }

  const reached = new Map<Json, Found>([[root.content, [root, indexOf(root).root]]]);
  const targets = new Map<JsonObject, Found>();
  // The map grows while it is read.
  for (const [schema, found] of reached) {
    if (!isObject(schema)) continue;
    const [file, { place, resource }] = found;
    for (const [child, childPlace] of subschemas(schema, place)) {
      reached.set(child, [file, indexOf(file).locate(child, childPlace, resource)]);
    }
    const target = typeof schema.$ref === "string" ? follow(found, schema.$ref) : undefined;
    if (!target) continue;
    targets.set(schema, target);
    reached.set(target[1].schema, target);
  }
  if (indexes.size > 1) relink(root, targets, reached);
}

function relink(root: SchemaFile, targets: Map<JsonObject, Found>, reached: Map<Json, Found>): void {
  const keyword = "definitions" in root.content ? "definitions" : "$defs";
  const definitions = root.content[keyword] ??= {};
  // The compiler refuses any other.
  if (!isObject(definitions)) return;
  const places = new Map<Json, string>();
  function adopt([file, { schema, place }]: Found): string {
    const stem = (place === "#" ? file.name : place.split("/").at(-1)!).replace(/[^\w.-]/g, "_");
    let name = stem;
    for (let n = 2; name in (definitions as JsonObject); n++) name = `${stem}-${n}`;
    (definitions as JsonObject)[name] = schema;
    return places.set(schema, placeOf(`#/${keyword}`, name)).get(schema)!;
  }
  for (const [schema, target] of targets) {
    const place = target[0] === root ? target[1].place : places.get(target[1].schema) ?? adopt(target);
    schema.$ref = `#${place.slice(1).replace(/[%#]/g, encodeURIComponent)}`;
  }
  // Every reference is now a pointer from the root, whose meaning an id would change.
  for (const [schema, [file, { place }]] of reached) {
    if (!isObject(schema)) continue;
    const dynamic = ["$dynamicRef", "$recursiveRef"].find((key) => key in schema);
    if (dynamic) {
      throw invalidSchema(
        file.name + place,
        `${quote(dynamic)} does not work across files. Use "$ref", or put the schema in one file.`,
        `${quote(dynamic)} 不能跨文件使用。请改用 "$ref"，或把 Schema 放在一个文件里。`,
      );
    }
    for (const key of schema === root.content ? [] : ["$id", "id", "$schema"]) delete schema[key];
  }
}
