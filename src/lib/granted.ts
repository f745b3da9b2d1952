// What Deno's flags allow. Asking first spares the user a prompt, and the program an error, over something optional.

type Permission = { name: "env"; variable: string } | { name: "read" | "write"; path: string };

interface Runtime {
  Deno?: { permissions: { querySync(permission: Permission): { state: string } } };
}

export function isGranted(permission: Permission): boolean {
  return ((globalThis as Runtime).Deno?.permissions.querySync(permission).state ?? "granted") === "granted";
}
