// A settings card and the plugin behind it, in process, over DSH's settings and credentials in memory.
import { draftOf, withEdit } from "../../src/harnesses/dsh/cards/draft.ts";
import { save } from "../../src/harnesses/dsh/cards/save.ts";
import { cardMethods } from "../../src/harnesses/dsh/runtime/card-methods.ts";
import { hostOf } from "../../src/harnesses/dsh/runtime/host.ts";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** As in DSH 0.2, a stored key beats the environment. `state.beforeStep` runs before each write, and may refuse it. */
export function memoryDsh(plugin, home, { value = {}, keys = {}, env = {} } = {}) {
  const state = { section: { ns: plugin.id, value, revision: 0 }, keys, env, beforeStep: () => {} };
  const step = (change) => async (...args) => {
    await state.beforeStep();
    return change(...args);
  };
  const fromEnv = (name) => env[name] && { value: env[name], source: "env" };
  const services = {
    dshHomePath: (...parts) => join(home, ...parts),
    launchEnvironment: { get: fromEnv, getFrom: fromEnv },
    credentials: {
      resolve: (name) => Promise.resolve(name in keys ? { value: keys[name], source: "file" } : fromEnv(name)),
      set: step((name, key) => void (keys[name] = key)),
      unset: step((name) => void delete keys[name]),
    },
  };
  const ctx = { get: (name) => services[name], fiber: {}, baseUrl: pathToFileURL(home).href };
  const host = hostOf(plugin, ctx, () => state.section.value);
  const methods = cardMethods(plugin, ctx, host, () => state.section.value);
  const dsh = {
    section: () => state.section,
    ask: (_plugin, method, input) => methods[method](input),
    write: step(({ ns, value, revision }, changes) => {
      if (revision !== state.section.revision) throw new Error("refused: stale revision");
      return state.section = {
        ns,
        value: JSON.parse(JSON.stringify({ ...value, ...changes })),
        revision: revision + 1,
      };
    }),
  };
  async function openTab() {
    const saved = { section: state.section, ...await methods.inForce() };
    let edits = {};
    const tab = {
      draft: () => draftOf(plugin.fields, saved, edits),
      type(typed) {
        for (const [key, value] of Object.entries(typed)) edits = withEdit(plugin.fields, saved, edits, key, value);
        return tab;
      },
      save: () => save(dsh, plugin, saved, tab.draft()),
    };
    return tab;
  }
  return { state, dsh, host, openTab, submit: async (typed) => (await openTab()).type(typed).save() };
}
