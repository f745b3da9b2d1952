// Real DSH of either version in a sandbox, headless or as the web app, talking to a scripted model.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { connect } from "./dsh-web.ts";
import { DSH_NODE, dshCommand, onPath } from "./hosts.ts";
import { builtFile, until } from "./sandbox.ts";
import { ROOT } from "../../.ci/setup.mjs";

/** The version under test. */
export const DSH = process.env.TRIPOD_DSH_VERSION || "0.2";
export const IS_OLD = DSH === "0.1";
/** The preset in which the model writes programs. */
export const CODE_PRESET = IS_OLD ? "code" : "ptc";

/** Set by the test runner. Without it, as in the benchmarks, DSH starts with all its rows and no shared cache. */
const CACHE = process.env.TRIPOD_TEST_CACHE;

/** Rows that no test needs: telemetry, other vendors' models, and panels that hold none of our cards. */
const UNUSED_ROWS = `llm-pi-ai session-telemetry-otel message-feedback ui-message-feedback command-feedback client-hmr
  session-log-download ui-trajectory ui-goal ui-jobs ui-workflow-run ui-cordis ui-plan ui-subagent ui-reference
  otel desktop-product-telemetry product-analytics open-in-app ui-open-in-app terminal-controller ui-schedule
  ui-sidebar-documentpreview ui-sidebar-browser ui-sidebar-terminal ui-sidebar-files ui-settings-session-log`
  .split(/\s+/);

const cachesFor = (version) =>
  CACHE && {
    NODE_COMPILE_CACHE: join(CACHE, "compiled"),
    PKG_NATIVE_CACHE_PATH: CACHE,
    NODE_OPTIONS: version === "0.2" ? `-r ${JSON.stringify(join(ROOT, "test/support/unpack-once.cjs"))}` : undefined,
  };

/** Defines a test that runs a program of the model's, which newer DSH does only in a sandbox. */
export function withPrograms(test, name, body) {
  const skip = (reason) => console.log(`Skipped "${name}": ${reason}.`);
  if (IS_OLD || process.platform !== "linux") test(name, body);
  else if (!onPath("bwrap")) skip("there is no bwrap on the PATH");
  else if (ROOT.startsWith("/tmp/")) skip("DSH's sandbox hides /tmp, and with it this clone's copy of DSH");
  else test(name, body);
}

/** The patch row that drops a built file in. */
export const row = (id, config) => ({
  id: `tripod-${id}`,
  name: pathToFileURL(builtFile(id)).href,
  ...(config && { config }),
});

/** The arguments that start the web app. The wheel's needs mending first, by a patch that this writes into `folder`. */
export function webArguments(version, folder) {
  if (version !== "0.2") return ["web"];
  const mend = JSON.stringify(join(ROOT, "test/support/mend-wheel.cjs"));
  // A row's `disabled` is the last code that runs before the row is imported.
  const load = `(process.getBuiltinModule("node:module").createRequire(${mend})(${mend}), false)`;
  const patch = join(folder, "wheel.patch.yml");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    patch,
    `- { id: workspace-controller, disabled: !!js ${JSON.stringify(load)} }\n- { id: office-to-pdf, disabled: true }\n`,
  );
  return ["web", "--patch", patch];
}

/** `rows` go into both profiles. Without them, the profiles' patches are left to the test. */
export function dsh(box, model, rows, version = DSH) {
  const home = join(box.home, ".dsh");
  const [command, ...first] = dshCommand(version);
  Object.assign(box.env, {
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: "1",
    DEEPSEEK_API_KEY: "stand-in",
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_SEARCH_BASE_URL: model.url,
    PATH: [dirname(DSH_NODE), join(ROOT, "node_modules/.bin"), box.env.PATH].join(delimiter),
  });
  // One makes a request of its own, and the other uploads the conversation. JSON is YAML too.
  const quiet = ["session-title-llm", ...version === "0.1" ? [] : ["session-log-deepseek"]];
  box.write("cordis.patch.yml", [...quiet, ...CACHE ? UNUSED_ROWS : []].map((id) => ({ id, disabled: true })), home);
  /** Replaces the rows; a running DSH takes that in live. */
  function patch(rows) {
    for (const name of ["web", "headless"]) {
      // DSH 0.1's watcher can read a file that is still empty, and then drop the change that fills it.
      const draft = box.write(`profiles/${name}/draft`, [{ insert: rows }], home);
      renameSync(draft, join(draft, "../cordis.patch.yml"));
    }
  }
  if (rows) patch(rows);
  // For DSH alone: the other programs in the sandbox start as a user's would.
  const cached = (options) => ({ ...options, env: { ...cachesFor(version), ...options?.env } });
  const run = (args, options) => box.run(command, [...first, ...args], cached(options));
  return {
    home,
    patch,
    run,
    start: (args, options) => box.start(command, [...first, ...args], cached(options)),
    headless: (task, env, flags = []) => run(["--profile", "headless", ...flags, task], { env }),
    async web(env) {
      const started = this.start([...webArguments(version, box.root), "--no-open", "--port", "0"], { env });
      const [url] = await until(() => {
        if (started.child.exitCode !== null) throw new Error(`DSH exited: ${started.output.stderr}`);
        return /http:\/\/127\.0\.0\.1:\d+\S*/.exec(started.output.stdout);
      }, "DSH's address");
      return { ...started, url, ...await connect(url, box.workspace) };
    },
  };
}
