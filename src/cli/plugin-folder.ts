// The files of `dist/<id>/`, which is a plugin of every harness at once. The build and `install` both write these.

import type { Bundle } from "../core/bundle.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import type { Files } from "../lib/generated.ts";

export async function folderOf(plugin: Plugin, bundle: Omit<Bundle, "path">, code: string): Promise<Files> {
  const parts = await Promise.all(
    HARNESSES.map(async ({ installer }) => (await installer?.load())?.files(plugin, bundle)),
  );
  return Object.assign({ [`${plugin.id}.mjs`]: code }, ...parts);
}
