// One spelling for an endpoint, by which it is shown, pinned and compared.

/** Without a login, a query or a trailing slash. */
export function endpointOf(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, "");
}
