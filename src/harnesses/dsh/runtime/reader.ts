// Files through DSH's own `read` tool, so that its permissions apply, and earlier results from the session's log.

import type { FileText, Reader } from "../../../core/reader.ts";
import type { Agent, Context, Execution } from "./services.ts";
import { eventsOf, resultBlocks, runNested } from "./versions.ts";

interface Page {
  lines: { text: string }[];
  totalLines: number;
}

/** The most that `read` gives at once. */
const PAGE_LINES = 2000;

export function createReader(ctx: Context, agent: Agent, execution: Execution): Reader {
  async function read(path: string, offset: number, limit: number): Promise<Page> {
    const { isError, value, error } = await runNested(ctx, execution, "read", { file_path: path, offset, limit });
    if (error?.info?.code === "UNKNOWN_TOOL") throw new Error("this mode of DSH reads no files");
    if (error?.info?.code === "FS_NOT_FOUND") throw Object.assign(new Error(error.message), { code: "ENOENT" });
    if (isError) throw new Error(`DSH's read tool says: ${error?.message}`);
    return value as Page;
  }

  return {
    async file(path, last, maxBytes): Promise<FileText> {
      const lines: string[] = [];
      const cutLines: number[] = [];
      for (let size = 0, end = last; lines.length < end && size <= maxBytes;) {
        const page = await read(path, lines.length + 1, Math.min(PAGE_LINES, end - lines.length));
        if (page.lines.length === 0) break;
        end = Math.min(end, page.totalLines);
        for (const { text } of page.lines) {
          lines.push(`${text}\n`);
          if (/\.\.\. \(line truncated to \d+ chars\)$/.test(text)) cutLines.push(lines.length);
          size += text.length + 1;
        }
      }
      return { text: lines.join(""), cutLines };
    },
    toolResult(callId) {
      const event = eventsOf(agent.session).findLast((event) => resultBlocks(event, callId));
      const texts = (event && resultBlocks(event, callId))?.flatMap(({ text }) => text ?? []);
      return texts?.length ? texts.join("\n") : undefined;
    },
  };
}
