// A service's reply, and how long it asks us to wait.

export interface Reply {
  status: number;
  header(name: string): string | undefined;
  /** The body as it arrives. Throws once it passes `maxBytes`. */
  chunks(maxBytes: number): AsyncIterable<Uint8Array>;
  text(maxBytes: number): Promise<string>;
}

export interface WholeReply extends Pick<Reply, "status" | "header"> {
  body: string;
}

/** True for HTML, which comes from a gateway or a login page and never from an API. */
export function isPage(body: string): boolean {
  return body.trimStart().startsWith("<");
}

/** ky reads neither `retry-after-ms` nor fractions of a second. */
export function retryAfterMs(reply: Pick<Reply, "header">): number | undefined {
  const after = reply.header("retry-after") ?? "";
  const readings = [Number(reply.header("retry-after-ms") || NaN), Number(after || NaN) * 1000];
  return [...readings, Math.max(0, Date.parse(after) - Date.now())].find((ms) => ms >= 0);
}
