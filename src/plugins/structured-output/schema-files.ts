// The user's own schema, with the files that it refers to. A schema that a model passes never comes this way.

import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import process from "node:process";
import { failure, InputError, toPluginError } from "../../lib/errors.ts";
import { isInside } from "../../lib/same-file.ts";
import { clip } from "../../lib/text.ts";
import { locate, readNamedFile } from "./files.ts";
import { bundle, type SchemaFile } from "./schema/bundle.ts";
import { compileContract, type Contract } from "./schema/index.ts";
import { MAX_SCHEMA_CHARACTERS } from "./schema/limits.ts";
import { readSchema } from "./schema/source.ts";

const MAX_FILES = 200;

export function readSchemaFile(name: string, workspace: string | undefined): Contract {
  const path = locate(name, workspace);
  const text = readNamedFile(path, workspace, MAX_SCHEMA_CHARACTERS);
  return readUsersSchema(text, workspace, realpathSync(path));
}

/** A schema file named on the command line, where an unusable one has its own exit code. */
export function schemaOperand(name: string): Contract {
  try {
    return readSchemaFile(name, process.cwd());
  } catch (error) {
    const { code, message, forUser } = toPluginError(error);
    throw new InputError(code, message, forUser);
  }
}

/** Without `path` the schema was typed, and names files from the workspace. */
export function readUsersSchema(text: string, workspace: string | undefined, path?: string): Contract {
  const files = new Map<string | undefined, SchemaFile>();
  const home = path ? dirname(path) : workspace;

  function add(text: string, path: string | undefined): SchemaFile {
    const name = basename(path ?? "");
    const open = (address: string): SchemaFile => openFile(locate(address, path ? dirname(path) : workspace));
    return files.set(path, { name, content: readSchema(text, name), open }).get(path)!;
  }
  function openFile(named: string): SchemaFile {
    const path = existsSync(named) ? realpathSync(named) : resolve(named);
    const known = files.get(path);
    if (known) return known;
    // The schema may come with a repository, and all that it names goes to the model.
    if (![home, workspace].some((folder) => folder && isInside(folder, path))) {
      throw failure("invalid_schema", {
        en: `A $ref names ${clip(path, 300)}, outside the schema's folder and the workspace. Move it into either.`,
        zh: `$ref 指向的 ${clip(path, 300)} 不在 Schema 所在的文件夹或工作区内。请把它移入其中之一。`,
      });
    }
    if (files.size >= MAX_FILES) {
      throw failure("schema_too_large", {
        en: `The schema spans more than ${MAX_FILES} files. Merge some.`,
        zh: `Schema 涉及的文件超过 ${MAX_FILES} 个。请合并其中一些。`,
      });
    }
    return add(readNamedFile(path, workspace, MAX_SCHEMA_CHARACTERS), path);
  }

  const root = add(text, path);
  bundle(root);
  return compileContract(root.content);
}
