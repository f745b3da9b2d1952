// An iPolloWork 0.x server with one workspace, which takes built packages. Its licence keeps the real one out of the tests.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { downloadsOf } from "../../src/release/downloads.ts";
import { builtFolders, throwawayKey } from "./downloads.ts";
import { openArchive, refuse } from "./ipollowork-archive.ts";
import { onCleanup } from "./sandbox.ts";

export const publisherKey = throwawayKey();
/** The key table of a client whose vendor has registered the tests' publisher. */
export const REGISTERED = { "tripod/test-key": publisherKey.publicKey };

export const releaseOf = (folders) => downloadsOf(folders, publisherKey.privateKey, { keyId: "test-key" });
let release;
/** A package of the release, by its id. */
export const archiveOf = (id) => (release ??= releaseOf(builtFolders()))[`${id}.ipollowork-plugin`];

/** Methods throw the host's refusals, with `status` and `code`. */
export function ipollowork(box, { trusted = REGISTERED, environment = {} } = {}) {
  const storage = join(box.home, ".config/ipollowork");
  const installed = new Map();
  const dataDirOf = (id) => join(storage, "plugin-data/ws_1", id);
  const artifactsOf = ({ manifest }) => join(storage, "artifacts", manifest.id, manifest.package.version);
  const promptFolder = join(box.workspace, ".opencode");
  const promptsOf = (one) => Object.entries(one?.files ?? {}).filter(([path]) => /^(skills|commands)\//.test(path));
  const read = (path) => existsSync(join(promptFolder, path)) ? readFileSync(join(promptFolder, path)) : undefined;
  const stateOf = (id) => installed.get(id) ?? refuse(404, "not_installed", id);

  /** The host does not know which other package has put a file there. */
  function replacePrompts(current, next) {
    const conflicts = [
      ...promptsOf(current).filter(([path, bytes]) => !read(path)?.equals(bytes)),
      ...promptsOf(next).filter(([path, bytes]) => !current?.files[path] && read(path)?.equals(bytes) === false),
    ];
    if (conflicts.length > 0) refuse(409, "plugin_package_conflict", conflicts.map(([path]) => path).join());
    for (const [path] of promptsOf(current)) rmSync(join(promptFolder, path));
    for (const [path, bytes] of promptsOf(next)) box.write(path, bytes, promptFolder);
  }

  async function stop(state) {
    const { service } = state;
    state.service = undefined;
    await (await service)?.dispose?.();
  }

  async function start(state, { path, environment: declared = [] }) {
    const { manifest } = state.current;
    mkdirSync(dataDirOf(manifest.id), { recursive: true });
    const { default: create } = await import(pathToFileURL(join(artifactsOf(state.current), path)).href);
    return create({
      plugin: { id: manifest.id, version: manifest.package.version },
      authorization: {
        getCredential: (methodId) =>
          Promise.resolve().then(() => {
            const saved = state.forms[methodId];
            // A form that has gained a field cannot be read.
            const isReadable = fieldsOf(manifest, methodId).every((id) => saved?.fields.includes(id));
            return isReadable ? saved.values : null;
          }),
      },
      environment: {
        get: (name) =>
          Promise.resolve().then(() =>
            declared.includes(name) ? environment[name] ?? null : refuse(403, "plugin_environment_denied", name)
          ),
      },
      storage: { dataDir: dataDirOf(manifest.id) },
      workspace: { root: box.workspace },
    });
  }

  onCleanup(() => Promise.all([...installed.values()].map(stop)));
  return {
    promptFolder,
    /** An installed skill or command. */
    prompt: (path) => read(path)?.toString(),
    async import(archive) {
      const next = openArchive(archive, trusted);
      const { id, package: { version } } = next.manifest;
      const state = installed.get(id) ?? { digests: {}, forms: {} };
      const order = version.localeCompare(state.current?.manifest.package.version ?? "", "en", { numeric: true });
      if (order === 0) return "unchanged";
      if ((state.digests[version] ?? next.digest) !== next.digest) refuse(409, "plugin_package_version_changed");
      if (order < 0) refuse(409, "plugin_package_downgrade_confirmation_required");
      replacePrompts(state.current, next);
      for (const [path, bytes] of Object.entries(next.files)) box.write(path, bytes, artifactsOf(next));
      await stop(state);
      state.digests[version] = next.digest;
      installed.set(id, Object.assign(state, { current: next }));
      return "installed";
    },
    async uninstall(id) {
      replacePrompts(stateOf(id).current, undefined);
      await stop(stateOf(id));
      installed.delete(id);
      rmSync(dataDirOf(id), { recursive: true, force: true });
    },
    /** Saving replaces the whole form, and the service with it. */
    async save(id, values, methodId = "settings") {
      const state = stateOf(id);
      const fields = fieldsOf(state.current.manifest, methodId);
      const stray = Object.keys(values).find((key) => !fields.includes(key) || typeof values[key] !== "string");
      if (stray) refuse(400, "not_a_form_value", stray);
      state.forms[methodId] = { fields, values };
      await stop(state);
    },
    /** The result, or `{error}` with what the model would read. */
    async call(id, action, args = {}, context = {}) {
      try {
        const state = stateOf(id);
        const resource = state.current.manifest.resources.find(({ type }) => type === "local-service");
        if (!resource?.actions.some(({ id }) => id === action)) refuse(404, "plugin_service_action_not_found");
        const { actions } = await (state.service ??= start(state, resource));
        if (!actions[action]) refuse(500, "plugin_service_action_missing");
        return JSON.parse(JSON.stringify(await actions[action](args, context)));
      } catch (error) {
        const isShown = Number.isInteger(error.status) && typeof error.code === "string";
        return { error: isShown ? error.message : "internal_error" };
      }
    },
  };
}

function fieldsOf(manifest, methodId) {
  const method = manifest.authorization?.methods.find(({ id }) => id === methodId) ??
    refuse(404, "no_method", "Plugin authorization method was not found");
  return method.fields.map(({ id }) => id);
}

/** One plugin's signed package, imported and set up. */
export async function signedService(box, pluginId, { form, environment, archive } = {}) {
  const [id, host] = [`tripod-${pluginId}`, ipollowork(box, { environment })];
  await host.import(archive ?? archiveOf(id));
  if (form) await host.save(id, form);
  return { call: (...call) => host.call(id, ...call), save: (values) => host.save(id, values), host };
}
