// A real 80×24 terminal, on a tmux server of the test's own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { onPath } from "./hosts.ts";
import { until } from "./sandbox.ts";

/** Defines a test that needs a terminal. */
export function atTerminal(test, name, body) {
  if (onPath("tmux")) test(name, body);
  else console.log(`Skipped "${name}": there is no tmux on the PATH.`);
}

export async function terminal(box) {
  const socket = join(box.root, "tmux");
  box.start(onPath("tmux"), ["-S", socket, "-f", "/dev/null", "-D"]);
  await until(() => existsSync(socket));
  async function tmux(...args) {
    const { code, stdout, stderr } = await box.run(onPath("tmux"), ["-S", socket, "-u", ...args]);
    if (code !== 0) throw new Error(stderr);
    return stdout;
  }
  let sessions = 0;
  /** Runs a shell line, with `words` as its "$@". The screen ends with its exit code. */
  return async (line, ...words) => {
    const name = `s${sessions++}`;
    const script = `trap : INT; ${line}; echo "exit $?"; read _`;
    await tmux("new", "-d", "-s", name, "-x80", "-y24", "-c", box.workspace, "sh", "-c", script, "sh", ...words);
    return {
      press: (...keys) => tmux("send-keys", "-t", name, ...keys),
      /** The visible screen, once it matches. */
      async shows(pattern) {
        let screen;
        await until(async () => pattern.test(screen = await tmux("capture-pane", "-pJ", "-t", name))).catch((error) => {
          throw new Error(`No ${pattern} on:\n${screen}`, { cause: error });
        });
        return screen;
      },
    };
  };
}
