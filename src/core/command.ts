// A command of the command line, whether its own, a plugin's or a harness's.

import type { Bundle } from "./bundle.ts";
import type { Headless } from "./headless.ts";
import type { Host } from "./host.ts";

export interface Command<Settings = unknown> {
  name: string;
  /** Angle brackets are required, square ones optional. A last one with `…` takes all the rest, and may start `-- `. */
  operands: string[];
  options?: Options;
  summary: string;
  /** What its own `--help` adds: options, an example, exit codes. */
  details?: string;
  run(invocation: Invocation<Settings>): Output | Promise<Output>;
}

/** Each option's name, and its value's placeholder or "" for a flag. With `…` it may be repeated, and gives a list. */
export type Options = Record<string, string>;
export type OptionValues = Record<string, string | string[] | boolean | undefined>;

export interface Invocation<Settings = unknown> {
  bundle: Bundle;
  host: Host<Settings>;
  operands: string[];
  options: OptionValues;
  /** The plugin's data folders in every harness. */
  allDataDirs(): Promise<string[]>;
  /** Each harness whose command line can be driven. */
  headless(): Promise<Headless[]>;
}

/** A command that throws an `InputError` exits with 2, and with 1 on any other error. */
export interface Output {
  text: string;
  /** Follows the text, unless a program that runs several plugins ends with their `nextSteps` instead. */
  closing?: string;
  failed?: boolean;
  /** What the user should do now, the most pressing first, for a command that runs every plugin's. */
  nextSteps?(): Promise<string[]>;
}

/** A line of `doctor`. Without `ok`, it is something to know that is no fault. A fault includes its next step. */
export interface Finding {
  ok?: boolean;
  text: string;
}
