import { config } from '../cli/tiny.js';
import type { Files } from '../support/project.js';

/** Serves index.html, and whatever `routes` answers. $STATE, which the page can read, is `old` for the buggy app. */
export function app(routes: string, page: string, journeys: string): Files {
  return {
    'playwright.config.js': config(`revisions: { before: './old' },`),
    'state.txt': 'new',
    'old/state.txt': 'old',
    ...Object.fromEntries(['server.js', 'old/server.js'].map((file) => [file, server(routes, page)])),
    'journey.spec.js': `import { test, expect } from 'holdframe';\n${journeys}`,
  };
}

function server(routes: string, page: string) {
  const html = `<meta charset="utf-8"><meta name="viewport" content="width=device-width">${page}`;
  return `
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
const old = readFileSync('state.txt', 'utf8') === 'old';
createServer((request, response) => {
  const path = request.url.split('?')[0];
  const stream = () => response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (path === '/') {
    response.setHeader('content-type', 'text/html');
    return response.end('<script>const old = ' + old + '</script>' + ${JSON.stringify(html)});
  }
  ${routes}
  response.end(path);
}).listen(process.env.PORT);
`;
}

/**
 * The old page clears its rows if the status comes before `done`. Left alone, `done` is in the row's own packet.
 * The server passes a pause point, which is no delivery.
 */
export const HANDOFF = app(
  `if (path.endsWith('/stream')) return stream().end('event: row\\ndata: one\\n\\nevent: done\\ndata: {}\\n\\n');
  if (path === '/status') return fetch(process.env.HOLDFRAME_POINTS + '/read', { method: 'POST' }).then(() => response.end(path));`,
  `<ul><li>earlier</li></ul><button>Send</button><script>
  const list = document.querySelector('ul');
  document.querySelector('button').onclick = () => {
    const source = new EventSource('/runs/' + crypto.randomUUID() + '/stream?token=planted');
    let done = false;
    source.addEventListener('row', async () => {
      list.innerHTML += '<li>one</li>';
      await fetch('/status');
      if (old && !done) list.innerHTML = '';
    });
    source.addEventListener('done', () => {
      done = true;
      source.close();
      list.innerHTML = '<li>earlier</li><li>one</li>';
    });
  };
  </script>`,
  `test('send a message', async ({ page, tab, evidence }) => {
    await page.goto('/');
    const rows = await tab.watch('li');
    await page.getByRole('button').click();
    await evidence.check('rows never vanish', () => expect(rows).toAlways(({ count }) => count > 0));
  });`,
);
