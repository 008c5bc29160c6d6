import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base, type Page } from 'holdframe';

/** A page that counts timer ticks, and logs its lifecycle and what its stream brings. */
const LOGGING_PAGE = `<!doctype html><p>Hello</p><script>
  window.log = [];
  window.ticks = 0;
  setInterval(() => ticks++, 5);
  for (const type of ['freeze', 'resume']) document.addEventListener(type, (e) => log.push(e.isTrusted && type));
  document.addEventListener('visibilitychange', () => log.push(document.visibilityState));
  window.source = new EventSource('/events');
  source.onmessage = (e) => log.push(e.data);
  source.onerror = () => { log.push('error'); source.close(); };
</script>`;

/** A server inside the test, so that the test decides what is sent and when. */
class Site {
  readonly routes: Record<string, string | ((response: ServerResponse) => void)> = { '/': LOGGING_PAGE };
  readonly streams: ServerResponse[] = [];
  readonly server = createServer((request, response) => {
    const route = this.routes[request.url!.split('?')[0]!];
    if (request.url === '/events') {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
      this.streams.push(response);
    } else if (typeof route === 'function') route(response);
    else response.writeHead(route ? 200 : 404, { 'content-type': 'text/html' }).end(route);
  });

  url(path = '/') {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${path}`;
  }

  async load(page: Page) {
    await page.goto(this.url());
    await page.waitForFunction('source.readyState === 1');
  }

  /** Resolves with the response to the next request for `path`, for the test to write. */
  next(path: string) {
    return new Promise<ServerResponse>((resolve) => (this.routes[path] = resolve));
  }
}

export const test = base.extend<{ site: Site }>({
  site: async ({}, use) => {
    const site = new Site();
    await new Promise<void>((resolve) => site.server.listen(0, '127.0.0.1', resolve));
    await use(site);
    site.server.closeAllConnections();
    site.server.close();
  },
});

export const logOf = (page: Page) => page.evaluate<string[]>('log');
export const ticksOf = (page: Page) => page.evaluate<number>('ticks');

/** Lets time pass, measured by a page that runs: as long as 20 of the ticks that a frozen page must not have. */
export async function letTimePass(page: Page) {
  await page.evaluate(async () => {
    for (let tick = 0; tick < 20; tick++) await new Promise((resolve) => setTimeout(resolve, 5));
  });
}
