/** The names that lead to the same ports. Another address, such as 127.0.0.2, has ports of its own. */
export const LOCALHOST = /^((.+\.)?localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0)$/;

/** Whether it is on this machine. */
export function isLoopback({ hostname }: URL): boolean {
  return LOCALHOST.test(hostname) || /^(127(\.\d+){3}|\[::\])$/.test(hostname);
}

/** One spelling for all the names that a port of this machine has. */
export function canonical(origin: string): string {
  return origin.replace(/(?<=\/\/)(\[.*\]|[^:]*)/, (host) => (LOCALHOST.test(host) ? 'localhost' : host));
}

/** Every way in which a server may spell its own origin. */
export function spellingsOf({ origin, hostname }: URL): string[] {
  const others = LOCALHOST.test(hostname) ? ['localhost', '127.0.0.1', '[::1]', '0.0.0.0'] : [];
  return [origin, ...others.map((host) => origin.replace(hostname, host))];
}

/** Undefined where `url` is not at `from`. */
export function replaceOrigin(url: string, from: string, to: string): string | undefined {
  const rest = url.slice(from.length);
  return url.slice(0, from.length).toLowerCase() === from && /^($|[/?#])/.test(rest) ? to + rest : undefined;
}

/** As `net.connect` wants them. */
export function addressOf({ hostname, port, protocol }: URL): { host: string; port: number } {
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port) || (protocol === 'https:' ? 443 : 80) };
}
