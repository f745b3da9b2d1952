// What saving a form does to DSH's settings and keys.
import fc from "fast-check";
import * as assert from "uvu/assert";
import { draftOf } from "../../../src/harnesses/dsh/cards/draft.ts";
import { save } from "../../../src/harnesses/dsh/cards/save.ts";
import { fields as advisor } from "../../../src/plugins/advisor/settings.ts";
import { fields as jev, PROVIDERS } from "../../../src/plugins/jev/settings.ts";
import { suite } from "../../support/suite.ts";

/** DSH in memory. `afterStep` runs after each change, and may throw to refuse the next. */
function memory(value = {}, keys = {}, afterStep = () => {}) {
  const state = { section: { ns: "jev", value, revision: 0 }, keys };
  const step = (change) => (...args) => {
    change(...args);
    afterStep(state);
    return state.section;
  };
  const dsh = {
    section: () => state.section,
    credentials: (names) => Object.fromEntries(names.map((name) => [name, { configured: name in keys }])),
    write: step(({ value, revision }, changes) =>
      state.section = { ns: "jev", value: { ...value, ...changes }, revision: revision + 1 }
    ),
    storeKey: step((name, key) => keys[name] = key),
    dropKey: step((name) => delete keys[name]),
  };
  const submit = (edits, read = state.section) => save(dsh, {}, read, draftOf(jev, read.value, edits));
  return { state, dsh, submit };
}

const endpointOf = ({ provider = "typesafe", baseUrl }) => `${provider}@${baseUrl || "default"}`;

suite("saving a card", (test) => {
  test("no run of saves, however it breaks off, pairs a key with another endpoint", async () => {
    const edit = fc.record({
      provider: fc.constantFrom(...Object.keys(PROVIDERS)),
      baseUrl: fc.constantFrom("", "https://a.example", "https://b.example"),
      withKey: fc.boolean(),
      breakAfter: fc.integer({ min: 1, max: 8 }),
    }, { requiredKeys: [] });
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 8 }), async (saves) => {
        let stepsLeft;
        const strays = [];
        const { state, submit } = memory({}, {}, ({ section: { value }, keys }) => {
          const key = keys[PROVIDERS[value.provider ?? "typesafe"].variable];
          if (key && key !== endpointOf(value)) strays.push([key, value]);
          if (--stepsLeft === 0) throw new Error("gone");
        });
        for (const { withKey, breakAfter, ...edits } of saves) {
          stepsLeft = breakAfter;
          // Each key spells out the endpoint that it is typed for.
          const apiKey = withKey ? endpointOf({ ...state.section.value, ...edits }) : "";
          await submit({ ...edits, apiKey }).catch((error) => assert.is(error.message, "gone"));
        }
        assert.equal(strays, []);
      }),
      { numRuns: 500 },
    );
  });

  test("each provider keeps its key while the default addresses are used", async () => {
    const { state, submit } = memory({}, { TYPESAFE_API_KEY: "one" });
    await submit({ provider: "openrouter", apiKey: " two " });
    await submit({ provider: "typesafe", model: "jev-1.13.0" });
    assert.equal(state.keys, { TYPESAFE_API_KEY: "one", OPENROUTER_API_KEY: "two" });
    assert.equal(state.section.value, { provider: "typesafe", model: "jev-1.13.0" });
  });

  test("a stale form drops no key", async () => {
    const { state, submit } = memory({}, { TYPESAFE_API_KEY: "one" });
    const read = state.section;
    await submit({ model: "jev-preview" });
    assert.is(await submit({ baseUrl: "https://a.example" }, read), false);
    assert.equal(state.keys, { TYPESAFE_API_KEY: "one" });
  });

  test("a write that DSH accepts but overrides fails, and stores no key", async () => {
    const { state, dsh, submit } = memory();
    dsh.write = (section) => section;
    assert.match(await submit({ baseUrl: "https://a.example", apiKey: "one" }).catch(String), "overrides baseUrl");
    assert.equal(state.keys, {});
  });

  test("a hidden field is not saved, unless its saved value is faulty", () => {
    assert.equal(draftOf(advisor, {}, { reviewerModel: "small", maxCalls: " 3 " }).changes, { maxCalls: 3 });
    assert.equal(draftOf(advisor, { reviewFallback: "never" }, {}).faulty, ["reviewFallback"]);
    assert.equal(draftOf(advisor, { reviewFallback: "never" }, { reviewFallback: "ask" }).changes, {
      reviewFallback: "ask",
    });
  });
});
