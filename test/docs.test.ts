// Every link, anchor and picture of the manual leads somewhere.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { ROOT } from "../.ci/setup.mjs";
import { suite } from "./support/suite.ts";

const DOCS = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`);
const PAGES = ["README.md", "CHANGELOG.md", ...DOCS];

const proseOf = (page) => readFileSync(join(ROOT, page), "utf8").replace(/^ *```[^]*?^ *```/gm, "");

/** As GitHub names a heading. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-")
  );

/** Those within the repository. */
const linksOf = (page) =>
  [...proseOf(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\(([^)]+)\)|src="([^"]+)"/g)]
    .map(([, link, picture]) => link ?? picture).filter((link) => !/^https?:/.test(link));

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

suite("the manual", (test) => {
  test("has no broken link, anchor or picture", () => {
    const broken = PAGES.flatMap((page) =>
      linksOf(page).filter((link) => !leadsSomewhere(page, link)).map((link) => `${page}: ${link}`)
    );
    assert.equal(broken, []);
  });

  test("has every page linked from the README", () => {
    const linked = linksOf("README.md");
    assert.equal(DOCS.filter((page) => !linked.includes(page)), []);
  });
});
