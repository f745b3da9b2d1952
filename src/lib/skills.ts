import type { Skill } from "../host/types.ts";

/** A skill whose advice depends on what the harness lends. */
export interface PortableSkill extends Skill {
  /** In place of `content`, for a harness that lends no catalog, shares no results and may name no workspace. */
  unaidedContent?: string;
}
