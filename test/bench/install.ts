// Imported first: the other modules look for the peers and runtimes as they load.
import { install } from "../support/hosts.ts";

for (const host of ["packages", "Node 22+", "DSH 0.2"]) {
  const cause = install(host);
  if (cause) throw new Error(`The benchmarks need ${host}: ${cause}.`);
}
