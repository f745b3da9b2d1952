// The environment that the user launched with. A harness may copy a workspace's `.env` into this process's own, and
// that must not steer a program that we start, or say where its home is.

import process from "node:process";

let launchedWith = (name: string): string | undefined => process.env[name];

/** For such a harness, which tells what a variable was. */
export function readLaunchVariablesWith(read: typeof launchedWith): void {
  launchedWith = read;
}

export function launchVariable(name: string): string | undefined {
  return launchedWith(name);
}

export function launchEnvironment(): Record<string, string | undefined> {
  return Object.fromEntries(Object.keys(process.env).map((name) => [name, launchedWith(name)]));
}
