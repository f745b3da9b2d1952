// Puts built packages into a DSH profile as `dsh plugin add` leaves them, without its seconds.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { IDS } from "./sandbox.ts";
import { ROOT } from "../../.ci/setup.mjs";

const APPS = { web: "@deepseek-ai/dsh-web-app", headless: "@deepseek-ai/dsh-headless" };

/** `ids` are plugins, or "all" for the root package. `from` is a checkout. Returns the profile's node_modules. */
export function addPackages(box, ids, { profile = "web", from = ROOT } = {}) {
  const folder = join(box.env.DSH_HOME, "profiles", profile);
  const path = join(folder, "package.json");
  const manifest = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {
    name: `dsh-profile-${profile}`,
    private: true,
    dsh: { profile: { bundles: ["@deepseek-ai/dsh-base", APPS[profile]] } },
  };
  for (const id of ids) {
    const name = id === "all" ? "dsh-tripod" : `tripod-${id}`;
    const parts = id === "all" ? ["package.json", ...["all", ...IDS].map((id) => `dist/${id}`)] : [`dist/${id}`];
    for (const part of parts) {
      cpSync(join(from, part), join(folder, "node_modules", name, id === "all" ? part : ""), { recursive: true });
    }
    manifest.dependencies = { ...manifest.dependencies, [name]: "*" };
    manifest.dsh.profile.bundles = [...new Set([...manifest.dsh.profile.bundles, name])];
  }
  box.write("package.json", manifest, folder);
  return join(folder, "node_modules");
}
