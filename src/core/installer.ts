// How a plugin gets into a harness, and what `doctor` finds there.

import type { Files } from "../lib/generated.ts";
import type { Bundle } from "./bundle.ts";
import type { Finding, OptionValues } from "./command.ts";
import type { Host } from "./host.ts";
import type { Plugin } from "./plugin.ts";

export interface Installer {
  /** The harness's part of the plugin's folder, which the build and `install` both write. */
  files(plugin: Plugin, bundle: Omit<Bundle, "path">): Files;
  targets(plugin: Plugin, bundle: Bundle, options: OptionValues): Target[];
  /** Empty when the plugin is not there. */
  examine(plugin: Plugin, bundle: Bundle, host: Host): Promise<Finding[]>;
}

/** One place that a plugin can be installed. */
export interface Target {
  title: string;
  /** The programs that it takes, the harness first. */
  needs: string[];
  /** Holds the installed copy and nothing else. */
  folder: string;
  /** A link to `folder` that the harness makes and then leaves behind. */
  link?: string;
  /** For a harness that loads what it finds in a folder: a file there, which leads it to the copy. */
  loader?: { path: string; text: string };
  /** The contents of `folder`, given the plugin's own files. */
  layout(files: Files): Files;
  /** Run in order to install. Their opposites, in reverse, uninstall; one that has none is undone by an earlier one's. */
  steps: { add: string[]; remove?: string[] }[];
  isRegistered(): boolean;
  /** What else brings the plugin here, beside which a second copy would do nothing. */
  otherRoute?(): string | undefined;
  /** Undefined unless the user has switched the copy off. */
  howToEnable?(): string | undefined;
  /** How to install and uninstall with none of the programs. */
  byHand: Record<"add" | "remove", string>;
  /** Takes what the harness prints for `--version`. */
  nextSteps(version: string): string[];
}
