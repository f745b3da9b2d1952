// iPolloWork's part of a release.

import type { KeyObject } from "node:crypto";
import type { Built, Project, Signer } from "../../core/harness.ts";
import { packageName } from "../../core/plugin.ts";
import { derOf } from "../../lib/digest.ts";
import type { Contents } from "../../lib/generated.ts";
import { promptsPackage, servicePackage } from "./packages.ts";
import { seal } from "./seal.ts";

export function downloads(built: Built, project: Project, signer: Signer): Contents {
  const origin = { ...project, publisher: signer.publisher };
  const prompts = promptsPackage(built.plugin, origin);
  return {
    [`${packageName(built.plugin)}.ipollowork-plugin`]: seal(servicePackage(built, origin), signer),
    ...(prompts && { [`${prompts.manifest.id}.ipollowork-plugin`]: seal(prompts) }),
  };
}

export function describeKey(publicKey: KeyObject): string {
  return `For iPolloWork (base64 SPKI DER): ${derOf(publicKey).toString("base64")}`;
}
