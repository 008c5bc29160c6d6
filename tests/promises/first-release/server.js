import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { pausePoint } from 'holdframe/point';
import { WebSocketServer } from 'ws';

const { DATA, MODEL, BUG, GREETING = 'Hello' } = process.env;

const PAGE = `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<h1>${GREETING}</h1><p role="log"></p><script>
  const log = document.querySelector('p');
  const get = (url, init) => fetch(url, init).then((it) => (it.ok ? it.text() : it.status), () => 'failed');
  function listen(url = '/events') {
    const source = new EventSource(url);
    log.textContent = '';
    source.onmessage = ({ data }) => log.append(JSON.parse(data).word);
    source.addEventListener('done', () => source.close());
    source.onerror = () => (source.close(), ${BUG ? "(log.textContent = '')" : "log.append('!')"});
  }
</script>`;

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, 'http://app');
  if (pathname === '/events' || pathname === '/open') {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const word of 'abc') response.write(`id: ${word}\ndata: {"word":"${word}"}\n\n`);
    return pathname === '/events' && response.end('event: done\ndata: {}\n\n');
  }
  if (pathname === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  if (pathname === '/note') return response.end(existsSync(`${DATA}/note`) ? readFileSync(`${DATA}/note`) : 'none');
  if (pathname === '/ask') return response.end(await (await fetch(`${MODEL}/list`)).text());
  if (pathname === '/save') await pausePoint('save', { run: 1 });
  return response.writeHead(200, { 'content-type': 'application/json' }).end('{"items":[{"n":1}]}');
}).listen(Number(process.argv[2]), '127.0.0.1', () => console.log('listening'));

new WebSocketServer({ server }).on('connection', (socket) =>
  socket.on('message', (data) => socket.send(`re ${Buffer.concat([data].flat()).toString()}`)),
);
