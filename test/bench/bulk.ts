// `judge` and `jev_rank` beside a loop on TypeSafe's SDK, over a slow link, from spawn to exit.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HOSTS } from "../support/hosts.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { certificate } from "../support/server.ts";
import { slowLink } from "./calls.ts";
import { figure, medians, timed, verdict } from "./measure.ts";
import { tickets } from "./workloads.ts";

const [JUDGED, RANKED, ROUNDS] = [200, 500, 3];
const questions = { urgent: { type: "noul", instructions: "Is it urgent?" } };

export async function benchBulk([runtime, ...flags]) {
  const box = sandbox();
  const tls = certificate(box);
  const jev = await jevServer({ tls });
  Object.assign(box.env, jevEnv(await slowLink(jev)), { NODE_EXTRA_CA_CERTS: tls.path });
  const sdk = pathToFileURL(join(HOSTS, "node_modules/@typesafe-ai/sdk/dist/index.mjs"));
  const loop = box.write(
    "loop.mjs",
    `import { createInterface } from "node:readline";
    import { TypeSafeClient } from "${sdk}";
    const [client, questions] = [new TypeSafeClient(), ${JSON.stringify(questions)}];
    for await (const line of createInterface({ input: process.stdin })) {
      console.log(JSON.stringify(await client.systemOne({ state: JSON.parse(line), questions })));
    }`,
  );
  const running = (args, input) => () =>
    timed(async () => {
      const { code, stderr } = await box.run(runtime, [...flags, ...args], { input });
      if (code !== 0) throw new Error(stderr);
    });
  const lines = tickets(JUDGED).map((text) => JSON.stringify(text)).join("\n");
  const { ours, theirs } = await medians(
    {
      ours: running([builtFile("jev"), "judge", box.write("rubric.json", questions)], lines),
      theirs: running([loop], lines),
    },
    ROUNDS,
    0,
  );

  const before = jev.requests.length;
  const input = JSON.stringify({ question: "Is it about topic7?", items: tickets(RANKED), top: 3 });
  const { rank } = await medians({ rank: running([builtFile("jev"), "call", "jev_rank"], input) }, ROUNDS, 0);
  const requests = (jev.requests.length - before) / ROUNDS;
  return [
    verdict(
      `\`judge\`, ${JUDGED} items`,
      `${figure(ours)} ms (${figure(theirs / ours)}×)`,
      `SDK loop ${figure(theirs)} ms`,
      "4×",
      theirs >= 4 * ours,
    ),
    verdict(
      `\`jev_rank\`, ${RANKED} items`,
      `${figure(rank)} ms, ${requests} requests`,
      "",
      "10 requests",
      requests <= 10,
    ),
  ];
}
