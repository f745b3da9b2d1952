// The connections kept open between requests, by route.

import type { Agent } from "node:http";

export const pool: Map<string, Agent> = new Map();

export function closeConnections(): void {
  for (const agent of pool.values()) agent.destroy();
  pool.clear();
}
