// OpenCode, which loads the file as one of its own plugins.

import type { Harness } from "../../core/harness.ts";

export const opencode: Harness = {
  id: "opencode",
  title: "OpenCode",
  embed: {
    matches: (argument) => "client" in argument && "worktree" in argument,
    load: async (fileHost) => (await import("./mount.ts")).mount.bind(null, await fileHost()),
  },
  login: async () => (await import("./login.ts")).openOutside,
  loginOnlyInside: true,
  headless: async () => (await import("./headless.ts")).headless,
  installer: { load: () => import("./setup.ts") },
  build: () => import("./build.ts"),
};
