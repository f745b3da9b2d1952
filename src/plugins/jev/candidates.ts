// Gathers what `jev_recommend` chooses among: the harness's catalog and the caller's own candidates.

import type { Call, CatalogEntry, CatalogKind } from "../../core/host.ts";
import { PluginError } from "../../lib/errors.ts";

export const KINDS = ["tool", "skill", "agent"] as const;
export const MAX_CANDIDATES = 5000;
export const MAX_TASK_LENGTH = 8000;

export interface GivenCandidate {
  name: string;
  description?: string;
  kind?: CatalogKind;
}

export interface Candidate extends GivenCandidate, Pick<CatalogEntry, "body"> {
  /** The option's name for Jev. The prefix keeps it apart from `none`, from integers and from other kinds. */
  label: string;
}

export interface Wanted {
  kinds?: CatalogKind[];
  candidates?: GivenCandidate[];
}

export async function gather(wanted: Wanted, call: Call, ownNames: string[]): Promise<Candidate[]> {
  const kinds = wanted.kinds?.length ? wanted.kinds : KINDS;
  const given = wanted.candidates ?? [];
  const listed = await call.catalog?.(kinds).catch((error) => {
    // The caller's candidates stand in for a catalog that cannot be read.
    if (given.length === 0) throw error;
  });
  const others = (listed ?? []).filter(({ name }) => !ownNames.includes(name.split(/:|__/).at(-1) ?? name));

  const byLabel = new Map<string, Candidate>();
  for (const entry of [...others, ...given]) {
    // A bare name that the catalog lists is that entry, not a rival that would split its probability.
    const kind = entry.kind ?? kinds.find((kind) => byLabel.has(`${kind}:${entry.name}`));
    if (kind && !kinds.includes(kind)) continue;
    const label = `${kind ?? "option"}:${entry.name}`;
    const known = byLabel.get(label);
    byLabel.set(label, { ...known, ...entry, kind, label, description: entry.description || known?.description });
  }
  if (byLabel.size > 0) return [...byLabel.values()];
  throw new PluginError(
    "no_candidates",
    `There is no ${kinds.join(" or ")} here to choose among. Pass candidates: [{name, description, kind}].`,
  );
}
