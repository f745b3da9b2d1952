// Untrusted Markdown as a tree of harmless tags.
import * as assert from "uvu/assert";
import { parseMarkdown } from "../../src/lib/markdown.ts";
import { suite } from "../support/suite.ts";

const show = (nodes) => nodes.map((node) => node.tag ? `${node.tag}{${show(node.children)}}` : node).join("");

suite("Markdown", (test) => {
  test("structure is kept, code is exact, and markup, links and images are words", () => {
    const cases = {
      "# A *b* ~~c~~\n\n> d\n\n---": "h4{A em{b} del{c}}blockquote{p{d}}hr{}",
      "- a\n  - `b &lt; c`\n- [x] d": "ul{li{aul{li{code{b &lt; c}}}}li{[x] d}}",
      "|a|b|\n|-|-|\n|1|**2**|": "table{tr{th{a}th{b}}tr{td{1}td{strong{2}}}}",
      "```rust\nvec![1](x) && <T>\n```": "pre{vec![1](x) && <T>}",
      "a &lt; b & c \\* &constructor; snake_case_name": "p{a < b & c * &constructor; snake_case_name}",
      "<script>alert(1)</script>": "<script>alert(1)</script>",
      "![a](http://x.test/a.png) [b](javascript:c) http://x.test":
        "p{a (http://x.test/a.png) b (javascript:c) http://x.test}",
      "```\nbroken off": "pre{broken off}",
    };
    const shown = Object.keys(cases).map((text) => [text, show(parseMarkdown(text))]);
    assert.equal(Object.fromEntries(shown), cases);
    assert.is(parseMarkdown("3. a")[0].start, 3);
  });
});
