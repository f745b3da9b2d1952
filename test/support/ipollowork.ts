// iPolloWork 0.x's side of the service contract. Its licence keeps the real one out of the tests.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onCleanup } from "./sandbox.ts";

export async function ipollowork(box, file, { form = null, environment = {} } = {}) {
  const { default: create } = await import(pathToFileURL(file).href);
  const start = () =>
    create({
      plugin: { id: "under-test", version: "1.0.0" },
      authorization: { getCredential: (method) => Promise.resolve(method === "settings" ? form : null) },
      environment: { get: (name) => Promise.resolve(environment[name] ?? null) },
      storage: { dataDir: join(box.root, "plugin-data") },
      workspace: { root: box.workspace },
    });
  let service = await start();
  onCleanup(() => service.dispose());
  return {
    actionIds: Object.keys(service.actions),
    /** The result, or `{error}` with what the model would read. */
    async call(action, args, context = {}) {
      try {
        return JSON.parse(JSON.stringify(await service.actions[action](args, context)));
      } catch (error) {
        const isShown = Number.isInteger(error.status) && typeof error.code === "string";
        return { error: isShown ? error.message : "internal_error" };
      }
    },
    /** Saving replaces the whole form, and the service with it. */
    async save(values) {
      form = values;
      await service.dispose();
      service = await start();
    },
  };
}
