// The routes that need no harness: npm, Deno with narrow permissions, and checking a download with standard tools.
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { copyCheckout, serveRepository } from "../support/checkout.ts";
import { download, filesIn } from "../support/downloads.ts";
import { documented, newMachine } from "../support/installing.ts";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { DENO } from "../support/runtimes.ts";
import { builtFile, IDS } from "../support/sandbox.ts";
import { certificate, listen } from "../support/server.ts";
import { ROOT } from "../../.ci/setup.mjs";
import { suite } from "../support/suite.ts";

suite("installing with npm", (test) => {
  async function assertCommands({ box, succeed }, spec) {
    const prefix = join(box.home, "npm 全局");
    await succeed("npm", ["install", "--global", "--prefix", prefix, spec]);
    assert.equal(readdirSync(join(prefix, "bin")).sort(), ["tripod", ...IDS.map((id) => `tripod-${id}`).sort()]);
    assert.match(await succeed(join(prefix, "bin/tripod"), ["install", "opencode"]), "Installed Jev");
    assert.match(await succeed(join(prefix, "bin/tripod-jev"), ["call", "jev_check_connection"]), /^\{"ok":true/);
    for (const id of IDS) assert.match(await succeed(join(prefix, `bin/tripod-${id}`), ["--help"]), `${id}.mjs`);
  }

  test("the git URL gives the commands", async () => {
    const machine = await newMachine();
    await assertCommands(machine, `git+${await serveRepository(machine.box)}`);
  });

  test("so does npm pack's tarball, which holds only what is needed", async () => {
    const machine = await newMachine();
    const cwd = copyCheckout(machine.box);
    for (const stray of ["signing-key.pem", "dist/release/SHA256SUMS"]) machine.box.write(stray, "stray", cwd);
    const [{ filename, files }] = JSON.parse(await machine.succeed("npm", ["pack", "--json"], { cwd }));
    assert.equal(files.map(({ path }) => path).filter((path) => !/^dist\/all\/|\.mjs$/.test(path)).sort(), [
      "LICENSE",
      ...IDS.toSorted().flatMap((id) =>
        ["icon.svg", "locale/en.json", "locale/zh.json"].map((name) => `dist/${id}/${name}`)
      ),
      "package.json",
    ]);
    await assertCommands(machine, join(cwd, filename));
  });
});

suite("the downloads", (test) => {
  test("the documented checks pass, and OpenSSL refuses an altered byte", async () => {
    const { box, succeed } = await newMachine();
    const cwd = download(box);
    const [withOpenSsl, withVerify] = documented("Check a download");
    const output = await succeed("sh", ["-ec", withOpenSsl], { cwd });
    assert.match(output, JSON.parse(readFileSync(join(cwd, "manifest.json"), "utf8")).fingerprint);
    assert.is(output.match(/Signature Verified Successfully/g).length, 2);
    assert.match(await succeed("sh", ["-ec", withVerify], { cwd }), "is signed by");
    appendFileSync(join(cwd, "jev.mjs"), " ");
    assert.match((await box.run("sh", ["-ec", withOpenSsl], { cwd })).stdout, "Signature Verification Failure");
  });

  test("tar unpacks the built folder from a tarball", async () => {
    const { box, succeed } = await newMachine();
    await succeed("tar", ["-xzf", join(download(box), "tripod-structured-output.tgz")]);
    assert.equal(filesIn(join(box.workspace, "package")), {
      ...filesIn(dirname(builtFile("structured-output"))),
      LICENSE: readFileSync(join(ROOT, "LICENSE"), "utf8"),
    });
  });
});

suite("Deno's documented permissions", (test) => {
  const CALLS = {
    "jev": ["jev_check_connection", {}, (result) => result.ok],
    "structured-output": [
      "StructuredOutput",
      { output: { n: 1 }, schema: { required: ["n"] } },
      (result) => result.output,
    ],
    "advisor": [
      "ask_advisor",
      { question: "Why?", evidence: [{ kind: "file", source: "a.txt" }] },
      (result) => result.status === "ok",
    ],
  };

  for (const [id, [tool, args, isGood]] of Object.entries(CALLS)) {
    test(`are enough for ${id}, and each flag is needed`, async () => {
      const { box, model, lone } = await newMachine();
      const tls = certificate(box);
      const service = id === "jev" ? await jevServer({ tls }) : await listen(async ({ url, text }, response) => {
        const reply = await fetch(model.url + url, { method: "POST", body: text });
        response.writeHead(200, { "content-type": "text/event-stream" }).end(await reply.text());
      }, tls);
      box.settings("jev", { baseUrl: service.url, apiKey: JEV_KEY });
      box.settings("advisor", { baseUrl: service.url, model: "big" });
      box.write("a.txt", "evidence");

      const [preamble, ...commands] = documented("Deno")[0].split("\n\n");
      const command = commands.find((text) => text.includes(`/${id}.mjs`))
        .replace("deno ", `exec "${DENO}" `)
        .replace(/--allow-net=\S+/, `--allow-net=${new URL(service.url).host}`)
        .replace(`/path/to/${id}.mjs`, `"${lone(id).path}"`);
      async function attempt(line) {
        const client = await mcpClient(box, id, {
          command: ["sh", "-c", `${preamble}\n${line}`],
          env: { HTTPS_PROXY: "", DENO_CERT: tls.path, TYPESAFE_BASE_URL: service.url },
          elicit: () => ({ action: "accept", content: { decision: "send" } }),
        });
        return await client.call(tool, args).finally(() => client.stop());
      }
      const result = await attempt(command);
      assert.ok(isGood(result), JSON.stringify(result));
      for (const flag of command.match(/--allow-\S+/g)) {
        assert.not(await attempt(command.replace(flag, "")).then(isGood, () => false), `${flag} is not needed`);
      }
    });
  }
});
