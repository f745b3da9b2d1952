// Goes in front of a built client script, and shows it DSH's browser side in the shape that 0.1.7 and later have:
// no `connection.api`, `remote` services with arguments in order, settings under the row's id, and other slots.
// Behind it are the real services of the DSH under test.
function asNewerDsh(client, { slot }) {
  return {
    ...client,
    apply(ctx) {
      const { api } = ctx.get("connection");
      const reply = async (call, reshape = (value) => value) => {
        const { result } = await call;
        return result.ok ? { ok: true, value: reshape(result.value) } : result;
      };
      const byRow = (section) => ({ ...section, ns: section.ns.replace(/^tripod/, "dsh-tripod") });
      const services = {
        "connection": {},
        "locale": ctx.get("locale"),
        "remote.settings": {
          describe: () =>
            reply(api.settings.describe({}), (value) => ({ ...value, namespaces: value.namespaces.map(byRow) })),
          mutate: (rowId, ops, expectedRevision) =>
            reply(api.settings.mutate({ ns: /^dsh-(.*)/.exec(rowId)[1], ops, expectedRevision }), byRow),
        },
        "remote.credentials": {
          describe: (refs) => reply(api.credentials.describe({ refs }), ({ credentials }) => credentials),
          set: (ref, value) => reply(api.credentials.set({ ref, value }), () => {}),
          unset: (ref) => reply(api.credentials.unset({ ref }), () => {}),
        },
        "remote.agentPresets": { list: () => reply(api.agentPresets.list({})) },
        "remote.session": { modelCatalog: () => reply(api.llm.models({})) },
      };
      // The one slot under test is drawn as a tab, named after its key.
      const tab = "settings.plugins.tab";
      const newer = {
        get: (name) => services[name],
        effect: (start) => ctx.effect(start),
        inject: (names, use) => names.join() === "configForms" && use(newer),
        slots: {
          inject: (name, register) => name === slot && ctx.slots.inject(tab, register),
          register: ({ key, ...seat }, component) =>
            ctx.slots.register({ id: key, label: () => key, ...seat, name: tab }, component),
        },
      };
      client.apply(newer);
    },
  };
}

globalThis.loadAsNewerDsh = (options) => ({ id, factory }) =>
  globalThis.__ModuleLoader__.load({ id, factory: (require) => asNewerDsh(factory(require), options) });
