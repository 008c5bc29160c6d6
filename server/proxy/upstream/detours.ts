// Where a connection goes in place of its own host: to a proxy, or to the address of a resolver rule.
import { BlockList, isIP } from 'node:net';
import { hostTest } from '../../model/match/values.js';
import { addressOf } from '../origins.js';

/** Playwright's `proxy` option. As in Chromium, `server` may name one for each scheme: `http=a:1;https=b:2`. */
export interface ProxySetting {
  server: string;
  bypass?: string;
  username?: string;
  password?: string;
}

export function proxyFor(target: URL, { server, bypass = '' }: ProxySetting = { server: '' }): URL | undefined {
  if (bypass.split(/[,;]/).some((rule) => covers(rule.trim(), target))) return undefined;
  const of = (scheme: string): string | undefined => RegExp(`(?:^|;)\\s*${scheme}=([^;]+)`).exec(server)?.[1];
  const socks = of('socks')?.replace(/^(?!.*:\/\/)/, 'socks4://');
  const chosen = /^\s*\w+=/.test(server) ? (of(target.protocol.slice(0, -1)) ?? socks) : server;
  return chosen ? new URL(chosen.includes('://') ? chosen : `http://${chosen}`) : undefined;
}

function covers(rule: string, target: URL): boolean {
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(rule) ?? [];
  if (!isIP(network)) return hostTest(isIP(rule) === 6 ? `[${rule}]` : rule.replace(/^\./, '*.'))(target.origin);
  const { host } = addressOf(target);
  const family = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const range = new BlockList();
  range.addSubnet(network, Number(bits), family(network));
  return range.check(host, family(host));
}

/** The address that Chromium's `--host-resolver-rules` give a server. Any EXCLUDE outranks the first MAP that fits. */
export function mappedAddress(url: URL, hostRules = ''): { host: string; port: number } {
  const own = addressOf(url);
  const rules = hostRules.split(',').map((rule) => rule.trim().split(/\s+/));
  const find = (kind: string): string[] | undefined =>
    rules.find(([word, pattern = '']) => word!.toUpperCase() === kind && hostTest(pattern)(url.origin));
  const to = find('EXCLUDE') ? undefined : find('MAP')?.[2];
  if (to === undefined) return own;
  if (/^[~^]NOTFOUND/.test(to)) throw new Error(`--host-resolver-rules leave ${own.host} with no address`);
  const [, host = '', port = own.port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(to)!;
  return { host, port: Number(port) };
}
