import { EventEmitter, once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base, type Page } from 'holdframe';
import { WebSocketServer, type WebSocket } from 'ws';

/** Each of its readers logs what it gets, and shows the last of it. */
const PAGE = `<!doctype html><p></p><script>
  window.log = [];
  const note = (text) => { log.push(text); document.querySelector('p').textContent = text; };
  window.readers = {
    events(url) {
      const source = new EventSource(url);
      source.onmessage = (e) => note(e.data);
      source.onerror = () => { note(source.readyState === 2 ? 'closed' : 'error'); source.close(); };
    },
    async fetch(url, init) {
      try {
        const reader = (await fetch(url, init)).body.pipeThrough(new TextDecoderStream()).getReader();
        for (let part; !(part = await reader.read()).done; ) note(part.value.replace('data: ', '').trim());
        note('end');
      } catch { note('error'); }
    },
    worker(url) {
      const code = 'const note = (text) => postMessage(text); onmessage = (e) => ({' + readers.fetch + '}).fetch(e.data)';
      window.worker ??= new Worker(URL.createObjectURL(new Blob([code])));
      worker.onmessage = (e) => note(e.data);
      worker.postMessage(location.origin + url);
    },
    socket(url) {
      window.socket = new WebSocket(url);
      socket.onmessage = (e) => note(e.data);
      socket.onclose = (e) => note(e.code === 1006 ? 'error' : 'end');
    },
  };
</script>`;

export type Reader = 'events' | 'fetch' | 'worker' | 'socket';

/** A server inside the test. It serves the page, and leaves every other request for the test to answer. */
class Origin {
  readonly calls: { url: string; response: ServerResponse }[] = [];
  readonly scripts: Record<string, string> = {};
  readonly server = createServer((request, response) => {
    if (request.url === '/') return void response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    if (request.url === '/favicon.ico') return void response.writeHead(204).end();
    const script = this.scripts[request.url!];
    if (script) return void response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
    this.calls.push({ url: request.url!, response });
    this.events.emit('call');
  });
  readonly sockets = new WebSocketServer({ server: this.server, perMessageDeflate: { threshold: 0 } });
  private readonly events = new EventEmitter();
  private taken = 0;

  async next() {
    while (this.calls.length <= this.taken) await once(this.events, 'call');
    return this.calls[this.taken++]!.response;
  }

  /** Has the page open a stream, and returns a function that sends a frame on it. */
  async stream(page: Page, reader: Reader, url = '/stream', headers = {}) {
    const socket = reader === 'socket' ? once(this.sockets, 'connection') : undefined;
    await start(page, reader, url);
    if (socket) {
      const [accepted] = (await socket) as [WebSocket];
      return (text: string) => accepted.send(text);
    }
    const response = await this.next();
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers }).flushHeaders();
    return (text: string) => void response.write(`data: ${text}\n\n`);
  }
}

export const test = base.extend<{ origin: Origin }>({
  origin: async ({}, use) => {
    const origin = new Origin();
    await once(origin.server.listen(0, '127.0.0.1'), 'listening');
    await use(origin);
    for (const socket of origin.sockets.clients) socket.terminate();
    origin.server.closeAllConnections();
    origin.server.close();
  },
  app: ({ origin }, use) => use({ url: `http://127.0.0.1:${(origin.server.address() as AddressInfo).port}` }),
});

export const start = (page: Page, reader: Reader, url: string, init?: object) =>
  page.evaluate(`void readers.${reader}(${JSON.stringify(url)}, ${JSON.stringify(init)})`);

export const logOf = (page: Page) => page.evaluate<string[]>('log');
