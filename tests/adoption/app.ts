/** A page that appends each streamed word, with its server as ESM or CommonJS. The buggy one drops the last word. */
export function server({ buggy, commonjs = false }: { buggy: boolean; commonjs?: boolean }) {
  const page = `<!doctype html><meta name="viewport" content="width=device-width"><h1>USER</h1><h2></h2><p></p>
    <script>
      const [theme, reply] = document.querySelectorAll('h2, p');
      theme.textContent = localStorage.theme ?? 'plain';
      const source = new EventSource('/stream');
      source.onmessage = (event) => (reply.textContent += event.data);
      source.addEventListener('done', (event) => {
        source.close();
        reply.textContent += ${buggy ? "'.'" : "event.data + '.'"};
      });
    </script>`;
  return `${commonjs ? "const http = require('node:http');" : "import http from 'node:http';"}
    http.createServer((request, response) => {
      if (request.url === '/stream') {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        return response.end('data: Hello\\n\\nevent: done\\ndata: !\\n\\n');
      }
      if (request.url === '/login') response.setHeader('set-cookie', 'user=ada; HttpOnly');
      response.setHeader('content-type', 'text/html');
      response.end(${JSON.stringify(page)}.replace('USER', request.headers.cookie ?? 'nobody'));
    }).listen(process.env.PORT, '127.0.0.1');`;
}

/** The body of a spec that reproduces the bug. It needs `page`, `gateway` and `evidence`. */
export const REPRODUCTION = `
  const done = gateway.holdTerminal('/stream');
  await page.goto('/');
  await expect(page.locator('p')).toHaveText('Hello');
  await done.release();
  await expect(page.locator('p')).toContainText('.');
  await evidence.shot('done');
  await evidence.check('the last word is there', async () => (await page.locator('p').textContent()) === 'Hello!.');`;
