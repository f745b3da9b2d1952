// Interleaved rounds, medians and tables.

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Runs every contender once a round, each round starting one further on, and gives each one's samples. */
export async function sample(contenders, rounds, warmUps = 1) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const offset of names.keys()) {
      const name = names[(round + offset) % names.length];
      const value = await contenders[name]();
      if (round >= warmUps) samples[name].push(value);
    }
  }
  return samples;
}

export async function medians(contenders, rounds, warmUps) {
  const samples = await sample(contenders, rounds, warmUps);
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

export const figure = (value) => value.toFixed(Math.abs(value) < 1 ? 2 : Math.abs(value) < 100 ? 1 : 0);

/** One row of the targets' table. */
export const verdict = (measure, ours, theirs, target, met) => [measure, ours, theirs, target, met ? "met" : "MISSED"];

export function printTable(title, head, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log(`\n### ${title}\n\n${[head, head.map(() => "---"), ...rows].map(line).join("\n")}`);
}
