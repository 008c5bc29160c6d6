import type { IncomingHttpHeaders } from 'node:http';

/** Gives a header's value for the next hop, or undefined to leave it out. */
export type Rewrite = (lowerName: string, value: string) => string | undefined;

/** Raw headers in their order and spelling, each passed through `rewrite`. */
export function mapHeaders(raw: string[], rewrite: Rewrite): string[] {
  const mapped: string[] = [];
  for (let index = 0; index < raw.length; index += 2) {
    const value = rewrite(raw[index]!.toLowerCase(), raw[index + 1]!);
    if (value !== undefined) mapped.push(raw[index]!, value);
  }
  return mapped;
}

/** Without these the message could not be read, whatever `Connection` says of them. */
const ESSENTIAL = /^(host|content-length|transfer-encoding|keep-alive|close)$/;

/** The names that a `Connection` header keeps to its own hop. */
export function hopOnly(connection = ''): string[] {
  if (connection === '' || connection === 'keep-alive') return [];
  return connection
    .toLowerCase()
    .split(/\s*,\s*/)
    .filter((name) => !ESSENTIAL.test(name));
}

export function pairsOf(raw: string[]): [string, string][] {
  return raw.flatMap((name, index) => (index % 2 === 0 ? [[name, raw[index + 1]!] as [string, string]] : []));
}

export function rawOf(headers: Record<string, unknown>): string[] {
  return Object.entries(headers).flatMap(([name, values]) => [values].flat().flatMap((value) => [name, String(value)]));
}

export function rawHead(status: number, message: string, rawHeaders: string[]): Buffer {
  const lines = pairsOf(rawHeaders).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(`HTTP/1.1 ${status} ${message}\r\n${lines.join('')}\r\n`, 'latin1');
}

/** Above any server's own, so that it is the server that refuses. */
export const MAX_HEADER_BYTES = 256 * 1024;

/** As a browser's, so that the gateway is not what holds a fast stream back. */
export const HTTP2_WINDOW = 16 * 1024 * 1024;

export const HTTP2_OPTIONS = {
  maxSessionMemory: 1024,
  maxHeaderListPairs: 2000,
  maxSendHeaderBlockLength: MAX_HEADER_BYTES,
  settings: { enablePush: false, initialWindowSize: 1024 * 1024, maxHeaderListSize: MAX_HEADER_BYTES },
};

/** What describes an HTTP/1.1 connection is forbidden in HTTP/2. */
const HTTP1_ONLY = /^(connection|keep-alive|proxy-connection|transfer-encoding|upgrade|http2-settings)$/;

export function toHttp2(raw: string[]): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = {};
  for (const [spelt, value] of pairsOf(raw)) {
    const name = spelt.toLowerCase();
    if (!HTTP1_ONLY.test(name)) headers[name] = Object.hasOwn(headers, name) ? [headers[name]!, value].flat() : value;
  }
  return headers;
}

export function fromHttp2(head: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(head).filter(([name]) => !name.startsWith(':')));
}
