// Where a key may travel. Kept apart from the client, which is loaded only for a request.

export const PROXY_VARIABLES: string[] = ["HTTPS_PROXY", "NO_PROXY", "ALL_PROXY"]
  .flatMap((name) => [name, name.toLowerCase()]);

/** True for plain HTTP that leaves this machine. */
export function isCleartext(url: URL): boolean {
  return url.protocol === "http:" && !isLoopback(url);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
