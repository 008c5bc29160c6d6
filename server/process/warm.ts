import { text } from 'node:stream/consumers';
import type { WebServerDetails } from './config.js';
import { ask } from './ready.js';

const WARM_MS = 300_000;
const MOST_FILES = 5000;
const AT_ONCE = 6;

/** In the command or the output of a server that compiles each file when it is first asked for. */
const DEVELOPS = /(?<!\/)\b(dev|develop(ment)?|vite)\b(?! +preview)/i;
/** The code that a page or a module loads from its own server. No link is followed, since one may sign out or delete. */
const LOADS = /(?:<script[^>]*\ssrc=|\b(?:from|import)\s*\(?)["'](\.{0,2}\/[^"'\s]+)/g;

/** Has a development server compile the app's first page, which can take minutes. Whether that works is for the tests to find. */
export async function warmUp(
  origin: string,
  server: WebServerDetails,
  commandAndOutput: string,
  signal?: AbortSignal,
): Promise<void> {
  if (server.firstPage === undefined || !DEVELOPS.test(commandAndOutput)) return;
  const deadline = performance.now() + WARM_MS;
  const urls = new Set([origin + server.firstPage]);
  const load = async (url: string, accept?: string): Promise<void> => {
    const options = { timeoutMs: deadline - performance.now(), ignoreHTTPSErrors: true, signal };
    const response = await ask(url, options, accept);
    const { location, 'content-type': type = '' } = response.headers;
    const body = /html|script/.test(type) ? await text(response) : (response.destroy(), '');
    for (const place of location ? [location] : [...body.matchAll(LOADS)].map(([, found]) => found!)) {
      // Vite answers a wrong query with an error, which it then lays over the test's first page.
      const next = URL.parse(type.includes('html') ? place.replaceAll('&amp;', '&') : place, url);
      if (next?.origin === origin && urls.size < MOST_FILES) urls.add(next.href);
    }
  };
  for (let done = 0; done < urls.size && performance.now() < deadline;) {
    const some = [...urls].slice(done, done + AT_ONCE);
    await Promise.allSettled(some.map((url) => load(url, done === 0 ? 'text/html,*/*' : undefined)));
    done += some.length;
  }
}
