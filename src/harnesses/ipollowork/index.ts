// iPolloWork 0.x, which loads the file as a local service.

import type { Harness } from "../../core/harness.ts";

export const ipollowork: Harness = {
  id: "ipollowork",
  title: "iPolloWork",
  embed: {
    matches: (argument) => "authorization" in argument && "storage" in argument,
    load: async () => (await import("./service.ts")).createService,
  },
  dataDirs: async (plugin) => (await import("./data.ts")).serviceDataDirs(plugin),
  build: () => import("./build.ts"),
};
