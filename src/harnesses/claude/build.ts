// The file that makes the repository a Claude Code marketplace.

import type { Built } from "../../core/harness.ts";
import type { Files } from "../../lib/generated.ts";
import { marketplaceOf } from "./manifest.ts";

export function repositoryFiles(built: Built[]): Files {
  return marketplaceOf("tripod", built.map(({ plugin }) => plugin));
}
