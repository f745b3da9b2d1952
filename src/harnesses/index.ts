// Every harness. Nothing else outside a harness's folder names it.

import type { Harness } from "../core/harness.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { dsh } from "./dsh/index.ts";
import { ipollowork } from "./ipollowork/index.ts";
import { opencode } from "./opencode/index.ts";

export const HARNESSES: Harness[] = [dsh, codex, claude, opencode, ipollowork];
