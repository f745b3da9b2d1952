// Calls a plugin's source directly, with a host whose capabilities the test chooses.
import { join } from "node:path";
import { createHost } from "../../src/core/create-host.ts";
import { invoke } from "../../src/core/invoke.ts";
import { errorText } from "../../src/lib/errors.ts";
import { sandbox } from "./sandbox.ts";

/** `settings` and `env` stay live: a test may change them between or during calls. */
export function inProcess(plugin, { settings = {}, env = {}, ...capabilities } = {}) {
  const box = sandbox();
  const host = {
    ...createHost(plugin, {
      stored: () => settings,
      place: () => "the settings",
      variable: (name) => env[name],
      secretSources: (_key, variable) => [[variable, env[variable]]],
      dataDir: () => join(box.root, "data"),
      howToSet: (key, value) => `set ${key} ${value ?? ""}`.trim(),
    }),
    conversation: { id: "one", named: true },
    workspace: box.workspace,
    ...capabilities,
  };
  /** The result as the model reads it, or the failure's text. */
  function text(name, args, overrides) {
    const tool = plugin.tools.find((tool) => tool.name === name);
    const call = { ...host, signal: new AbortController().signal, ...overrides };
    return invoke(tool, args, call).then(({ text }) => text, errorText);
  }
  /** The parsed result, or `{error}`. */
  const call = (...args) =>
    text(...args).then((text) => text.startsWith("Error (") ? { error: text } : JSON.parse(text));
  return { box, host, settings, env, text, call };
}
