// The release's packages in a stand-in for iPolloWork 0.x, and that the stand-in refuses what the real server did.
import { Buffer } from "node:buffer";
import { createPublicKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import * as assert from "uvu/assert";
import { seal } from "../../src/harnesses/ipollowork/seal.ts";
import { zipOf } from "../../src/lib/archives.ts";
import { PLUGINS, throwawayKey } from "../support/downloads.ts";
import { archiveOf, ipollowork, publisherKey, REGISTERED } from "../support/ipollowork.ts";
import { openArchive } from "../support/ipollowork-archive.ts";
import { JEV_KEY, jevServer } from "../support/jev-server.ts";
import { IDS, sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const MANIFEST = "ipollowork.plugin.json";
const [SIGNED, SKILLS] = ["tripod-jev", "tripod-jev-skills"];
const SHARED_PATH = "skills/jev-decision/SKILL.md";

const outcomeOf = (step) => step.then((result) => result ?? "done", ({ code }) => code);

/** A package of the release after `change`, and sealed anew unless it is to look tampered with. */
function altered(id, change, { reseal = true } = {}) {
  const entries = Object.entries(unzipSync(archiveOf(id))).map(([path, bytes]) => [path, strFromU8(bytes)]);
  const { [MANIFEST]: text, ...files } = Object.fromEntries(entries);
  const manifest = JSON.parse(text);
  change(manifest, files);
  if (!reseal) return zipOf({ ...files, [MANIFEST]: JSON.stringify(manifest) });
  const { checksum: _, signature, ...unsealed } = manifest.package;
  const signer = signature && { key: publisherKey.privateKey, keyId: signature.keyId };
  return seal({ manifest: { ...manifest, package: unsealed }, files }, signer);
}

/** As 0.1.0 had them: both packages with the same skill under the same path. */
const earlier = (id) =>
  altered(id, (manifest, files) => {
    manifest.package.version = "0.0.1";
    manifest.resources.find(({ type }) => type === "skill").path = SHARED_PATH;
    files[SHARED_PATH] = "The earlier skill";
    manifest.authorization?.methods.splice(1);
  });

function promptsIn(id) {
  const { files } = openArchive(archiveOf(id), REGISTERED);
  return Object.entries(files).filter(([path]) => path.endsWith(".md")).map(([, bytes]) => bytes).join("\n");
}

suite("iPolloWork's import", (test) => {
  test("an unmodified client takes each -skills package, and no signed one", async () => {
    const host = ipollowork(sandbox(), { trusted: {} });
    for (const id of IDS) {
      assert.is(await host.import(archiveOf(`tripod-${id}-skills`)), "installed");
      assert.is(await outcomeOf(host.import(archiveOf(`tripod-${id}`))), "plugin_package_signature_untrusted");
    }
  });

  test("all six packages install together, and go in either order", async () => {
    const ids = IDS.flatMap((id) => [`tripod-${id}`, `tripod-${id}-skills`]);
    for (const order of [ids, ids.toReversed()]) {
      const host = ipollowork(sandbox());
      for (const id of ids) assert.is(await host.import(archiveOf(id)), "installed");
      for (const id of order) assert.is(await outcomeOf(host.uninstall(id)), "done", id);
    }
  });

  test("either earlier package upgrades in place, and the signed one keeps its form", async () => {
    const [skills, signed, jev] = [ipollowork(sandbox()), ipollowork(sandbox()), await jevServer()];
    await skills.import(earlier(SKILLS));
    await skills.import(archiveOf(SKILLS));
    assert.match(skills.prompt(SHARED_PATH), "jev_recommend");

    await signed.import(earlier(SIGNED));
    await signed.save(SIGNED, { apiKey: JEV_KEY, baseUrl: jev.url });
    await signed.import(archiveOf(SIGNED));
    assert.is(signed.prompt(SHARED_PATH), undefined);
    assert.match(signed.prompt("skills/tripod-jev-decision/SKILL.md"), "name: tripod-jev-decision\n");
    assert.is((await signed.call(SIGNED, "check-connection")).ok, true);

    const rank = () => signed.call(SIGNED, "rank", { question: "Which?", items: [{ file: "a.txt" }] }, { directory });
    const directory = dirname(sandbox().write("a.txt", "One"));
    assert.match((await rank()).error, "files_not_allowed");
    await signed.save(SIGNED, { sendFiles: "true" }, "settings-0.2");
    assert.is((await rank()).ranked, 1);
  });

  test("both earlier packages upgrade once their shared file is put back, as the manual says", async () => {
    const box = sandbox();
    const host = ipollowork(box);
    for (const id of [SIGNED, SKILLS]) await host.import(earlier(id));
    const copy = host.prompt(SHARED_PATH);
    await host.import(archiveOf(SIGNED));
    assert.is(await outcomeOf(host.import(archiveOf(SKILLS))), "plugin_package_conflict");
    box.write(SHARED_PATH, copy, host.promptFolder);
    assert.is(await host.import(archiveOf(SKILLS)), "installed");
  });

  test("skills and commands name what their own route has", () => {
    for (const { id, tools } of PLUGINS) {
      const [signed, skills] = [promptsIn(`tripod-${id}`), promptsIn(`tripod-${id}-skills`)];
      assert.equal(tools.filter(({ name }) => signed.includes(name)), [], id);
      assert.match(signed, `\`ipollowork_extension_call\` with \`{"extensionId": "tripod-${id}"`);
      assert.match(skills, tools[0].name);
      assert.not.match(skills, "ipollowork_extension");
      for (const text of [signed, skills]) assert.not.match(text, /task alone|tool_result/);
    }
    assert.match(promptsIn(SIGNED), "call `recommend` with the `task` and always with `candidates`");
    assert.match(promptsIn(SKILLS), "call `jev_recommend` with the `task` and always with `candidates`");
  });
});

suite("the iPolloWork stand-in", (test) => {
  test("takes the package that the real server took", () => {
    const vector = JSON.parse(readFileSync(new URL("ipollowork-vector.json", import.meta.url), "utf8"));
    const { manifest, files, testKey, expected: { checksum, signature } } = vector;
    const sealed = { ...manifest, package: { ...manifest.package, checksum, signature } };
    const key = createPublicKey({
      key: Buffer.from(testKey.publicKeySpkiDerBase64, "base64"),
      format: "der",
      type: "spki",
    });
    const trusted = { [`${testKey.publisherId}/${testKey.keyId}`]: key };
    assert.is(openArchive(zipOf({ ...files, [MANIFEST]: JSON.stringify(sealed) }), trusted).digest, checksum.value);
  });

  test("refuses a bad archive, manifest, checksum or signature", async () => {
    const many = Object.fromEntries(Array.from({ length: 512 }, (_, index) => [`file-${index}`, ""]));
    const breaches = [
      ["bad_archive", (_, files) => files["../out"] = ""],
      ["bad_archive", (_, files) => files[`inner/${MANIFEST}`] = "{}"],
      ["bad_archive", (_, files) => Object.assign(files, many)],
      ["bad_archive", (_, files) => delete files.LICENSE],
      ["internal_error", (manifest) => manifest.resources[0].extra = 1],
      ["internal_error", (manifest) => delete manifest.authorization.methods[0].connectionId],
      ["plugin_package_checksum_mismatch", (_, files) => files.LICENSE += " "],
      ["plugin_package_checksum_mismatch", (manifest) => manifest.name = "Other"],
      ["plugin_package_signature_requires_checksum", (manifest) => delete manifest.package.checksum],
      ["plugin_package_import_unsafe", (manifest) => delete manifest.package.signature],
    ];
    for (const [code, breach] of breaches) {
      const archive = altered(SIGNED, breach, { reseal: false });
      assert.is(await outcomeOf(ipollowork(sandbox()).import(archive)), code, String(breach));
    }
    const host = ipollowork(sandbox(), { trusted: { "tripod/test-key": throwawayKey().publicKey } });
    assert.is(await outcomeOf(host.import(archiveOf(SIGNED))), "plugin_package_signature_invalid");
  });

  test("ignores new contents under one version, and refuses a changed or an earlier one", async () => {
    const host = ipollowork(sandbox());
    const versioned = (version) => altered(SKILLS, (manifest) => manifest.package.version = version);
    await host.import(earlier(SKILLS));
    assert.is(await host.import(versioned("0.0.1")), "unchanged");
    await host.import(archiveOf(SKILLS));
    assert.is(await outcomeOf(host.import(versioned("0.0.1"))), "plugin_package_version_changed");
    assert.is(await outcomeOf(host.import(versioned("0.0.2"))), "plugin_package_downgrade_confirmation_required");
  });

  test("refuses an undeclared form, variable or action", async () => {
    const omissions = {
      "authorization method was not found": (manifest) => delete manifest.authorization,
      "plugin_environment_denied": (manifest) => manifest.resources[0].environment.pop(),
      "plugin_service_action_not_found": (manifest) => manifest.resources[0].actions.length = 1,
    };
    for (const [fault, omit] of Object.entries(omissions)) {
      const host = ipollowork(sandbox());
      await host.import(altered(SIGNED, omit));
      assert.match((await host.call(SIGNED, "status")).error, fault);
    }
  });
});
