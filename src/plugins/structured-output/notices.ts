// What a script that names its schema in the environment is told by a server whose hooks may never run.

import { isAbsolute } from "node:path";
import type { Host } from "../../core/host.ts";
import type { Text } from "../../lib/language.ts";
import { notEnforced } from "./conversation-schema.ts";
import { OUTPUT_VARIABLE, SCHEMA_VARIABLE } from "./files.ts";
import { readSchemaFile } from "./schema-files.ts";

export function startNotice(host: Host, workspace: string | undefined): Text | undefined {
  const file = host.env(SCHEMA_VARIABLE);
  return file && (workspace || isAbsolute(file)) ? notEnforced(readSchemaFile(file, workspace)) : undefined;
}

export function unheardNotice(host: Host, workspace: string | undefined): Text | undefined {
  if (!host.env(SCHEMA_VARIABLE)) return undefined;
  const output = host.env(OUTPUT_VARIABLE);
  const mayBeStale = output && !workspace && !isAbsolute(output);
  return {
    en: `${SCHEMA_VARIABLE} was not enforced, since the plugin's hooks did not run.${
      mayBeStale ? ` ${output} may be an earlier run's.` : ""
    } Use the plugin's \`run\` command, which needs none; its \`doctor\` says how to allow them.`,
    zh: `插件的钩子没有运行，因此 ${SCHEMA_VARIABLE} 未被强制执行。${
      mayBeStale ? `${output} 可能来自之前的运行。` : ""
    }请改用插件的 \`run\` 命令，它不需要钩子；\`doctor\` 会说明如何允许钩子。`,
  };
}
