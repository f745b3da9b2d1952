import fc from "fast-check";
import * as assert from "uvu/assert";
import { visible } from "../../src/lib/text.ts";
import { withTextList } from "../../src/mcp/text-list.ts";
import { suite } from "../support/suite.ts";

const ROOM = { columns: 74, rows: 4, listColumns: 46 };

function shown(request) {
  const whole = { brief: ["Send?"], facts: ["To: there"], text: "", textFile: "/a.txt", ...request };
  const { message, requestedSchema } = withTextList({ properties: { decision: {} } }, whole, ROOM);
  return { message, rows: requestedSchema.properties.text.oneOf.map(({ title }) => title) };
}

suite("an approval's text as a list", (test) => {
  test("shows the facts, the file and each line, with indentation and odd blanks spelled out", () => {
    assert.equal(shown({ text: `if\n\n\tx  y\u00a0\u202e\n${"word ".repeat(10)}\nEnd of the text.` }), {
      message: "Send?\nFull text: /a.txt",
      rows: [
        "To: there",
        "Full text: /a.txt",
        "│ if",
        "│",
        "│ ··x··y\\u{a0}\\u{202e}",
        `│${" word".repeat(8)}`,
        "┆ word word",
        "│ End of the text.",
        "End of the text.",
      ],
    });
  });

  test("loses no character, and makes no row that the client would cut or quote", () => {
    const unit = fc.constantFrom(...'ab  \n\t"\\字😀\u200b\r', "x".repeat(30));
    const bare = (text) => text.replace(/[\s·]/g, "");
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 200, size: "max" }), (text) => {
        const rows = shown({ text }).rows.slice(2, -1);
        assert.is(bare(rows.map((row) => row.slice(1)).join("")), bare(visible(text)));
        assert.equal(rows.filter((row) => row.replaceAll("字", "..").length > 46 || /\s\s|\s$/.test(row)), []);
      }),
      { seed: 1 },
    );
  });

  test("gives the destination and warnings the room before the file, and says when the list is not all", () => {
    const brief = [`Send to ${"long ".repeat(20)}there?`, `Warning: ${"much ".repeat(20)}more`];
    assert.is(shown({ brief }).message.replaceAll("\n", " "), brief.join(" "));
    assert.is(shown({ text: "a\n".repeat(6000) }).rows.at(-1), "The rest is only in the file.");
  });
});
