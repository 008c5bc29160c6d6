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
