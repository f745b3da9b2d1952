// Opens DSH's web app with the plugins, in a home of its own.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { ROOT } from "../../.ci/setup.mjs";
import { addPackages } from "../support/dsh-packages.ts";
import { webArguments } from "../support/dsh.ts";
import { dshCommand } from "../support/hosts.ts";
import { IDS, sandbox } from "../support/sandbox.ts";

export function openWebApp(version) {
  const home = join(ROOT, `.cache/home-of-dsh-${version}`);
  // As packages, since only those bring their cards.
  addPackages(sandbox({ DSH_HOME: home }), IDS);
  console.log(`Starting DSH ${version} with its home in ${home}. Set the plugins up under Plugins.`);
  const env = { DSH_TELEMETRY_DISABLED: "1", ...process.env, DSH_HOME: home };
  const [command, ...args] = [...dshCommand(version), ...webArguments(version, home), ...process.argv.slice(2)];
  return spawnSync(command, args, { env, stdio: "inherit" }).status ?? 0;
}
