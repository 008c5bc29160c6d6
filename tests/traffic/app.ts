import { join } from 'node:path';
import { ROOT } from '../support/project.js';

export const SECRET = 'correcthorse/batterystaple';

/** Every kind of traffic. Each id is new in each run, and so is the other host's port. */
export const SERVER = String.raw`
  import { randomInt, randomUUID } from 'node:crypto';
  import { once } from 'node:events';
  import { createServer } from 'node:http';
  import { createRequire } from 'node:module';
  const require = createRequire(${JSON.stringify(join(ROOT, 'tests/framing/package.json'))});
  const { Server } = require('socket.io');
  const { WebSocketServer } = require('ws');

  const other = createServer((request, response) => {
    response.writeHead(200, { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' }).end();
  }).listen(0, '127.0.0.1');
  await once(other, 'listening');

  async function inPage(otherPort, secret) {
    const read = async (url, init) => (await fetch(url, init)).text();
    const next = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve));
    const { chatId } = JSON.parse(await read('/api/chats', { method: 'POST' }));
    await read('/api/chats');
    await read('/api/chats/' + chatId + '/stream');
    await read('/api/files/' + crypto.randomUUID() + '.json?key=' + Math.random());
    await read('/api/files/recent');
    await read('/api/generate', { method: 'POST' });
    await read('/api/odd');
    await read("/api/it's%1B[31m%0A");
    await read('/api/hooks/' + secret + '/fire', { headers: { 'x-api-key': secret } });
    await read('http://127.0.0.1:' + otherPort + '/v1/flags', { headers: { 'x-flag': 'on' } });
    await read('/main.hot-update.json');
    await read('/style.css');

    const socket = new WebSocket('ws://' + location.host + '/live');
    await next(socket, 'open');
    socket.send('{"type":"join"}');
    await next(socket, 'close');

    const room = io();
    await new Promise((resolve) => room.io.engine.once('upgrade', resolve));
    await room.emitWithAck('chat message', 'hi');
    await next(new EventSource('/api/feed'), 'open');
    document.body.append('Finished');
  }

  const odd = ['it\'s "a" \\ */ name', 'line\n\u2028process.exit(1)', 'red\x1b[31m', '\u202eevil ##[error]'];
  const STREAMS = {
    stream: () => ': hi\n\ndata: {"type":"start"}\n\n' + 'event: token\ndata: a\n\n'.repeat(3) + 'event: ping\ndata:\n\n' +
      'event: row-' + randomInt(1e5, 1e6) + '\ndata: 1\n\ndata: {"type":"finish"}\n\ndata: [DONE]\n\n',
    generate: () => '{"response":"a"}\n{"response":"b"}\n{"done":true}\n',
    odd: () => [...odd, 'for ${SECRET}'].map((type) => JSON.stringify({ type }) + '\n').join(''),
  };
  const server = createServer((request, response) => {
    const name = request.url.split('/').at(-1);
    const send = (type, body) => response.setHeader('content-type', type).end(body);
    if (name === '') {
      const start = '(' + inPage + ')(' + other.address().port + ', "${SECRET}")';
      send('text/html', '<body><img src="/logo.png"><script src="/socket.io/socket.io.js"></script><script>' + start + '</script>');
    } else if (name === 'feed') response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    else if (name === 'style.css') send('text/css', '');
    else if (STREAMS[name]) send(name === 'stream' ? 'text/event-stream' : 'application/x-ndjson', STREAMS[name]());
    // An id with no digit, which only its field gives away.
    else send('application/json', JSON.stringify({ chatId: 'Q' + randomUUID().slice(0, 6).replace(/\d/g, (n) => 'ghijklmnop'[n]) }));
  });
  new Server(server, { destroyUpgrade: false }).on('connection', (socket) =>
    socket.on('chat message', (text, acknowledge) => (socket.emit('typing'), acknowledge())),
  );
  const sockets = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request, raw, head) => {
    if (request.url !== '/live') return;
    sockets.handleUpgrade(request, raw, head, (socket) =>
      socket.on('message', () => (socket.send('{"type":"presence"}'), socket.send('{"type":"done"}'), socket.close())),
    );
  });
  server.listen(process.env.PORT, '127.0.0.1');
`;

export const JOURNEY = `
  await page.goto('/');
  await page.getByText('Finished').waitFor();`;
