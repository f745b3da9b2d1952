// Files through DSH's own `read` tool, so that its permissions apply, and earlier results from the session's log.

import { clampRange } from "../../../core/excerpt.ts";
import type { Excerpt, Reader } from "../../../core/reader.ts";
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
    if (isError) throw new Error(`DSH's read tool says: ${error?.message}`);
    return value as Page;
  }

  return {
    async file(path, first, last, maxBytes): Promise<Excerpt> {
      // `read` refuses an offset past the end, so a range needs the length first.
      const [start, wanted] = first > 1
        ? clampRange(first, last, (await read(path, 1, 1)).totalLines)
        : [1, Math.max(1, last)];
      let end = wanted;
      const lines: string[] = [];
      for (let size = 0; start + lines.length <= end && size <= maxBytes;) {
        const offset = start + lines.length;
        const page = await read(path, offset, Math.min(PAGE_LINES, end - offset + 1));
        if (page.lines.length === 0) break;
        end = Math.min(end, page.totalLines);
        for (const { text } of page.lines) {
          if (/\.\.\. \(line truncated to \d+ chars\)$/.test(text)) {
            throw new Error("DSH's read tool cuts one of its lines short");
          }
          lines.push(text);
          size += text.length + 1;
        }
      }
      return { firstLine: start, lines };
    },
    toolResult(callId) {
      const event = eventsOf(agent.session).findLast((event) => resultBlocks(event, callId));
      const texts = (event && resultBlocks(event, callId))?.flatMap(({ text }) => text ?? []);
      return texts?.length ? texts.join("\n") : undefined;
    },
  };
}
