import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codeBlocks } from './support/markdown.js';
import { createProject, ROOT } from './support/project.js';

/** Each `BUGGY` is the bug of one recipe. */
const PAGE = `<!doctype html>
  <h1>Chats</h1>
  <button id="lisbon">Lisbon</button> <button id="oslo">Oslo</button> <button id="send">Send</button>
  <p role="log" id="log"></p>
  <p role="status" id="state"></p>
  <ul id="inbox"><li>Welcome</li></ul>
  <script>
    const read = async (url) => (await fetch(url)).text();

    let chosen;
    lisbon.onclick = oslo.onclick = async ({ target }) => {
      chosen = target;
      const title = await read('/api/chats/' + target.textContent);
      if (BUGGY || chosen === target) document.querySelector('h1').textContent = title;
    };

    let stream;
    let words = [];
    function listen() {
      stream?.close();
      stream = new EventSource('/api/reply');
      stream.addEventListener('token', ({ data, lastEventId }) => {
        words[BUGGY ? words.length : lastEventId] = data;
        log.textContent = words.join(' ');
      });
      stream.addEventListener('done', () => {
        stream = stream.close();
        log.textContent = words.join(' ');
      });
    }
    send.onclick = async () => {
      listen();
      state.textContent = await read('/api/status');
      // Only once the last word is there, or this bug would be in the other recipes too.
      if (BUGGY && stream && words.length === 4) log.textContent = '';
    };
    document.onvisibilitychange = () => BUGGY || document.hidden || !stream || listen();

    const load = () => read('/api/inbox').then((latest) => (inbox.firstChild.textContent = latest), () => {});
    (function subscribe() {
      const events = new EventSource('/api/events');
      events.onmessage = load;
      events.onopen = () => BUGGY || load();
      events.onerror = () => (events.close(), setTimeout(subscribe, 50));
    })();
  </script>`;

const SERVER = String.raw`
  import { readFileSync } from 'node:fs';
  import { createServer } from 'node:http';
  import { text } from 'node:stream/consumers';

  const tokens = ['Pack', 'a', 'warm', 'coat.'].map((word, id) => 'event: token\nid: ' + id + '\ndata: ' + word + '\n\n');
  const listeners = [];
  let latest = 'Welcome';
  createServer(async (request, response) => {
    const stream = () => response.writeHead(200, { 'content-type': 'text/event-stream' });
    const [, , route, name] = request.url.split('/');
    if (route === 'reply') return stream().end('retry: 50\n\n' + tokens.join('') + 'event: done\ndata: {}\n\n');
    if (route === 'events') return listeners.push(stream()), response.flushHeaders();
    if (request.method === 'POST') {
      latest = await text(request);
      for (const listener of listeners) listener.write('data: changed\n\n');
    }
    if (route) return response.end({ chats: 'Trip to ' + name, status: 'idle', inbox: latest }[route]);
    response.setHeader('content-type', 'text/html');
    response.end(readFileSync('index.html', 'utf8').replaceAll('BUGGY', process.env.BUGGY ?? 'false'));
  }).listen(process.env.PORT, '127.0.0.1');`;

const CONFIG = `import { defineConfig } from 'holdframe';
  export default defineConfig({
    projects: [{ name: 'phone', use: { viewport: { width: 390, height: 844 } } }],
    use: { app: { command: 'node server.js' }, revisions: { before: { env: { BUGGY: 'true' } } } },
  });`;

test('each recipe, as the page has it, fails on its bug and passes on the fix', async () => {
  const recipes = codeBlocks(readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8'));
  const project = createProject({
    'index.html': PAGE,
    'server.js': SERVER,
    'playwright.config.js': CONFIG,
    ...Object.fromEntries(recipes.map(({ code }, index) => [`recipe-${index}.spec.ts`, code])),
  });

  const run = await project.holdframe(['prove', '--repeat', '1', '--no-recording']);

  expect(run.exitCode, run.all).toBe(0);
  const { scenarios } = project.results();
  expect(scenarios.map(({ verdict }) => verdict)).toEqual(Array(5).fill('proven'));
  expect(scenarios.flatMap(({ warnings }) => warnings ?? [])).toEqual([]);
});
