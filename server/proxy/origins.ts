const LOOPBACK = /^((.+\.)?localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0)$/;

export const isLoopback = (hostname: string): boolean => LOOPBACK.test(hostname);

/** One spelling for all the names that a port of this machine has. */
export function canonical(origin: string): string {
  return origin.replace(/(?<=\/\/)(\[.*\]|[^:]*)/, (host) => (isLoopback(host) ? 'localhost' : host));
}

/** Every way in which a server may spell its own origin. */
export function spellingsOf({ origin, hostname }: URL): string[] {
  const others = isLoopback(hostname) ? ['localhost', '127.0.0.1', '[::1]', '0.0.0.0'] : [];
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
