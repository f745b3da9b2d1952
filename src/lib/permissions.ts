// What Deno's flags allow. Asking first matters: at a terminal, trying what is not allowed opens a prompt.

type Permission = { name: "env"; variable?: string } | { name: "run" | "net" } | {
  name: "read" | "write";
  path: string;
};

interface Runtime {
  Deno?: { permissions: { querySync(permission: Permission): { state: string; partial?: boolean } } };
}

/** Always true on Node. */
export function isAllowed(permission: Permission): boolean {
  const status = (globalThis as Runtime).Deno?.permissions.querySync(permission);
  return !status || (status.state === "granted" && !status.partial);
}
