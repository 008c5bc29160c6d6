import { LOCALHOST } from './origins.js';

interface Noted {
  name: string;
  value: string;
  /** With a leading dot, its subdomains too. */
  scope: string;
  deleted: boolean;
  jar: object | undefined;
}

/**
 * The gateway's ports are all on 127.0.0.1, so a browser keeps one set of cookies for all of their servers. This
 * notes which host set each, and gives a server only those that it would get at its own address.
 */
export class CookieScopes {
  private noted: Noted[] = [];

  /** `jar` stands for the browser context. */
  note(host: string, setCookie: string, jar?: object): void {
    const [name, value] = split(setCookie.split(';', 1)[0]!);
    const attribute = (key: string): string | undefined =>
      new RegExp(`;\\s*${key}\\s*=([^;]*)`, 'i').exec(setCookie)?.[1];
    const domain = attribute('domain')?.trim().toLowerCase().replace(/^\.?/, '.');
    const maxAge = attribute('max-age');
    const deleted = maxAge ? Number(maxAge) <= 0 : Date.parse(attribute('expires') ?? '') < Date.now();
    const scope = domain ?? host;
    this.noted = this.noted.filter((old) => old.name !== name || old.scope !== scope || old.jar !== jar);
    this.noted.push({ name, value, scope, deleted, jar });
  }

  /** A cookie that no server was seen to set, such as one of the page's own, goes to all. */
  filter(host: string, header: string, jar?: object): string | undefined {
    const covers = ({ scope }: Noted): boolean =>
      scope.startsWith('.') ? `.${host}`.endsWith(scope) : scope === host || (scope === LOCAL && LOCALHOST.test(host));
    const kept = header.split(/;\s*/).flatMap((pair) => {
      const [name, value] = split(pair);
      const named = this.noted.filter((one) => one.name === name);
      const setters = named.filter((one) => one.value === value);
      if (setters.length === 0 || setters.some(covers)) return pair;
      // Another host's cookie of the same name has taken the place of this host's own.
      const own = named.findLast((one) => one.jar === jar && covers(one));
      return own && !own.deleted ? `${name}=${own.value}` : [];
    });
    return kept.join('; ') || undefined;
  }
}

/** The host of a process that holdframe started, which answers to any name for this machine. */
export const LOCAL = '';

function split(pair: string): [name: string, value: string] {
  const at = pair.indexOf('=');
  return [pair.slice(0, Math.max(at, 0)).trim(), pair.slice(at + 1).trim()];
}
