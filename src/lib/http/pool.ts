// The connections kept open between requests, by route.

import type { Agent } from "node:http";

export const pool: Map<string, Agent> = new Map();

export function closeConnections(): void {
  for (const agent of pool.values()) agent.destroy();
  pool.clear();
}

/** Leaves the requests that are under way alone. */
export function closeIdleConnections(): void {
  for (const agent of pool.values()) {
    for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
  }
}
