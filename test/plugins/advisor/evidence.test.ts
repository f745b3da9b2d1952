// Folders, globs and diffs, masking before cutting, and the secrets of the workspace.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { readPiece } from "../../../src/core/evidence/read.ts";
import { generator } from "../../lib/redact/samples.ts";
import { advisor } from "../../support/advisor.ts";
import { IS_WINDOWS, testUnless } from "../../support/platform.ts";
import { onCleanup } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

const make = generator(3);
const waived = (...evidence) => ({ evidence, requires_human_approval: false });
const file = (source, start_line, end_line) => waived({ kind: "file", source, start_line, end_line });
const diff = (source) => waived({ kind: "diff", source });
const keyLines = Array.from({ length: 26 }, () => make("b64"));
const pem = (lines) => ["-----BEGIN PRIVATE KEY-----", ...lines, "-----END PRIVATE KEY-----\n"].join("\n");

async function start(files, approvalMode = "always", options = {}) {
  const running = await advisor({ approvalMode }, options);
  const { box } = running;
  const write = (more) => Object.entries(more).forEach(([name, text]) => box.write(name, text));
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], {
      cwd: box.workspace,
      env: { ...box.env, PATH: process.env.PATH },
      stdio: "pipe",
    }).toString().trim();
  const commit = () => [["init"], ["add", "."], ["commit", "-m", "a"]].forEach((args) => git(...args));
  async function textOf(args) {
    const result = await running.ask(args);
    assert.is(result.status, "ok", JSON.stringify(result));
    return running.sent().at(-1);
  }
  write(files);
  return { ...running, write, git, commit, textOf };
}

suite("secrets in evidence", (test) => {
  test("a file is masked before it is cut, and only what is sent counts as found", async () => {
    const files = { "a.txt": pem(keyLines), "b.yaml": "- name: DB_PASSWORD\n  value: kamotiru\nport: 1" };
    const [always, self] = [await start(files), await start(files, "self")];
    assert.match(await always.textOf(file("a.txt", 3, 27)), /```\n(\[REDACTED:private key\]\n){25}```$/);
    assert.match(await always.textOf(file("b.yaml", 2, 2)), "value: [REDACTED:password]");
    assert.is((await self.ask(file("b.yaml", 2, 2))).status, "review_required");
    assert.match(await self.textOf(file("b.yaml", 3, 3)), "port: 1");
  });

  test("values from the environment and .env files are masked in any spelling; common ones are not", async () => {
    const [one, two, three] = ["plum tree/river 9", make("h20"), make("pw")];
    process.env.TRIPOD_TEST_TOKEN = two;
    onCleanup(() => delete process.env.TRIPOD_TEST_TOKEN);
    const { textOf } = await start({
      ".env": `export A_SECRET="${one}" # a\nDB_PASSWORD=postgres\nPIN=1234\nREGION=eu-central-1`,
      "apps/web/.env.local": `URL=redis://:${three}@db\r\n`,
    });
    const harmless = "postgres 1234 eu-central-1";
    const question = [one, encodeURIComponent(one), btoa(one), two, three, harmless].join(" ");
    assert.match(await textOf({ question }), new RegExp(`\n(\\[REDACTED:\\w+\\] ){5}${harmless}\n`));
    assert.match(await textOf({ attempts: `x${three}x` }), "x[REDACTED:password]x");
  });

  test("self stops at a coloured token and at a file of secrets however it is named, but not at an author", async () => {
    const files = { "a/.env": "PORT=1", "package.json": { author: "Ann <ann@corp.test>" } };
    const { ask, textOf, sent, box, git } = await start(files, "self");
    git("init");
    symlinkSync(join(box.workspace, "a"), join(box.workspace, "link"), "junction");
    const coloured = { ...waived(), attempts: `\x1b[32mghp_${make("a36")}\x1b[0m` };
    for (const args of [coloured, file("a/.env"), file("link/.env"), file("a"), file("*/.e*"), diff()]) {
      assert.is((await ask(args)).status, "review_required", JSON.stringify(args));
    }
    assert.equal(sent(), []);
    assert.match(await textOf(file("package.json")), "Ann <[REDACTED:email]>");
  });

  test("a reader that refuses files of secrets leaves them out of a folder and a diff, renamed or not", async () => {
    const { host, box, commit, write, git } = await start({ ".env": "A=hidden\n", "a.txt": "one\n" });
    const call = { ...host, signal: new AbortController().signal };
    const read = (evidence) => readPiece(evidence, call, { maxBytes: 9999, secretFiles: "refuse" });
    assert.match(await read({ kind: "file", source: ".env" }).catch(String), "exists to hold secrets");
    const folder = await read({ kind: "file", source: "." });
    commit();
    renameSync(join(box.workspace, ".env"), join(box.workspace, "b.txt"));
    git("add", ".");
    write({ "a.txt": "two\n", ".npmrc": "hidden" });
    const changes = await read({ kind: "diff" });
    assert.equal([folder.leftOut.length, changes.leftOut.length], [1, 2]);
    assert.not.match(folder.text + changes.text, "hidden");
  });

  test("a follow-up that repeats a file of secrets needs a person again", async () => {
    const { ask, prompts } = await start({ ".env": "PORT=1" }, "self", { answer: "send" });
    const { request_id: follow_up } = await ask(file(".env"));
    assert.is((await ask({ ...waived(), follow_up })).approval.by, "person");
    assert.match(prompts[1].facts.join(), "a file of secrets");
  });

  test("a follow-up's history is not counted", async () => {
    const { ask, settings } = await start({}, "always", { advice: "word ".repeat(200) });
    settings.maxInputBytes = 1000;
    const { request_id: follow_up } = await ask({ question: "why ".repeat(200) });
    assert.is((await ask({ follow_up })).status, "ok");
  });
});

suite("folders, globs and diffs", (test) => {
  test("a folder or a glob takes what .gitignore leaves, and says what it cannot take", async () => {
    const names = ["a.ts", "a.log", "out/b.ts", "src/[id].ts", "src/c.js", "src/keep.log", "src/deep/d.ts", "src/e.md"];
    const { textOf } = await start({
      ...Object.fromEntries(names.map((name) => [name, "x"])),
      ".gitignore": "*.log\nout/",
      "src/.gitignore": "!keep.log\n/e.md\n.gitignore",
      "pics/a.png": "\0",
      "pics/a.txt": "x",
    });
    const expected = {
      "src": ["src/[id].ts", "src/c.js", "src/deep/d.ts", "src/keep.log"],
      "**/*.ts": ["a.ts", "src/[id].ts", "src/deep/d.ts"],
      "./src/*.{ts,js}": ["src/[id].ts", "src/c.js"],
      "src/*": ["src/[id].ts", "src/c.js", "src/keep.log"],
      "src/[id].ts": [],
    };
    for (const [source, files] of Object.entries(expected)) {
      assert.equal((await textOf(file(source))).match(/(?<===> ").*(?=" <==)/g) ?? [], files, source);
    }
    assert.match(await textOf(file("pics/")), '"pics/a.png" is left out: it is binary');
  });

  test("a diff has git's own hunks, new files too, and takes a revision or a range", async () => {
    const numbers = (change) => Array.from({ length: 40 }, (_, n) => change(n) ?? `- ${n}\n`).join("");
    const { ask, textOf, write, git, commit } = await start({ "日志 1.txt": numbers(() => {}), ".gitignore": "*.log" });
    assert.match((await ask(diff())).error, "not in a git repository");
    git("init");
    assert.match(await textOf(diff()), "+- 39");
    commit();
    assert.match((await ask(diff())).error, "nothing has changed");
    write({ "日志 1.txt": numbers((n) => ({ 1: "", 8: "a\nb\n", 20: "\n", 39: "end" })[n]), "new": "n", "a.log": "l" });
    const hunks = git("diff").replace(/^[^]*?(?=@@)/, "");
    const text = await textOf(diff());
    assert.match(text, `${hunks}\ndiff --git a/new b/new`);
    assert.not.match(text, "a.log");
    commit();
    for (const source of ["HEAD~", "HEAD~..HEAD", "HEAD~..."]) assert.match(await textOf(diff(source)), hunks);
  });

  test("a diff is masked before it is cut, and obeys the harness's reader", async () => {
    const reader = {
      file: (path) => path === "guarded" ? Promise.reject(new Error("Guarded.")) : Promise.resolve({ text: "" }),
    };
    const { textOf, write, commit } = await start({ "a": pem(keyLines), "guarded": "1" }, "always", { reader });
    commit();
    write({ "a": pem(keyLines.with(12, make("b64"))), "guarded": "hidden" });
    assert.match(
      await textOf(diff()),
      /@@\n([ +-]\[REDACTED:private key\]\n){8}==> "guarded" is left out: Guarded <==\n```$/,
    );
  });

  test("a revision is never an option", async () => {
    const { ask, commit, box } = await start({ a: "1" });
    commit();
    for (const source of ["--output=made", "HEAD..--output=made", "-p", "HEAD --output=made", "HEAD:a"]) {
      assert.match((await ask(diff(source))).error, "is no revision");
    }
    assert.equal(readdirSync(box.workspace).sort(), [".git", "a"]);
  });

  testUnless(test, IS_WINDOWS, "needs sh")("a diff runs no program that the repository names", async () => {
    const attributes = "a diff=text filter=one\nb diff=outer filter=Two.x\n";
    const files = { "a": "1\n", "b": "1\n", "c": "1\n", "sub/a": "1\n", "sub/.gitattributes": attributes };
    const { ask, textOf, write, git, commit, box } = await start({ ...files, ".gitattributes": attributes });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "a"]]) git("-C", "sub", ...args);
    commit();
    const markers = join(box.write("markers/none", "", box.root), "..");
    function program(name, path = `bin/${name}`, folder = box.root) {
      const script = box.write(path, `#!/bin/sh\ntouch "${markers}/${name}"\nexit 1\n`, folder);
      chmodSync(script, 0o755);
      return script;
    }
    const settings =
      "diff.external diff.outer.command diff.text.textconv filter.one.clean filter.one.smudge filter.Two.x.process core.fsmonitor core.pager pager.diff-index";
    for (const name of settings.split(" ")) git("config", name, program(name));
    git("-C", "sub", "config", "core.fsmonitor", program("submodule-monitor"));
    git("-C", "sub", "config", "filter.one.clean", program("submodule-filter"));
    git("config", "diff.submodule", "diff");
    program("hook", ".git/hooks/post-index-change", box.workspace);
    write({ "a": "2\n", "b": "3\n", "c": "1\n", "sub/a": "4\n" });

    assert.match(await textOf(diff()), /\+2[^]*\+3/);
    assert.equal(readdirSync(markers), ["none"]);

    // A partial clone would fetch an object that it lacks.
    const blob = git("rev-parse", "HEAD:a");
    rmSync(join(box.workspace, ".git/objects", blob.slice(0, 2), blob.slice(2)));
    const remote = { url: box.root, promisor: "true", uploadpack: program("fetch") };
    for (const [name, value] of Object.entries(remote)) git("config", `remote.origin.${name}`, value);
    assert.match((await ask(diff())).error, "git could not make it");
    git("config", "filter.a=b.clean", program("odd-name"));
    assert.match((await ask(diff())).error, "cannot be switched off");
    assert.equal(readdirSync(markers), ["none"]);

    // Plain git does run them, so the markers can tell.
    assert.throws(() => git("diff"));
    assert.ok(existsSync(join(markers, "core.fsmonitor")));
  });
});
