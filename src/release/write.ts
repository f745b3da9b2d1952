import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

/** Makes `folder` hold exactly these files, replacing each in one step, since a harness may be reading them. */
export function writeFolder(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    // Programs are executable, so that npm's bin links work.
    writeFileSync(`${path}.tmp`, content, { mode: name.endsWith(".mjs") ? 0o755 : 0o644 });
    renameSync(`${path}.tmp`, path);
  }
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !(relative(folder, path).replaceAll(sep, "/") in files)) rmSync(path);
  }
}
