import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { request as playwrightRequest } from '@playwright/test';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import type { Match } from '../../server/model/match/match.js';
import { senderByLsof, senderByProc, senderOf } from '../../server/proxy/sender.js';
import { goOffline } from '../../server/session/faults/offline.js';
import { createProxyRig, otherHost, portOf } from './proxy-rig.js';
import { BRIEFLY, Client, messageOf, SSE } from './rig.js';

const echoHost: http.RequestListener = ({ headers }, response) => response.end(headers.host);

describe('other hosts', () => {
  test('are matched by `host` or a full URL, and a bare path still means the app', async () => {
    const { gateway, url, direct, ask } = await createProxyRig({ handler: echoHost });
    const { host, origin, asked } = await otherHost('api.localhost');
    for (const at of [url, direct]) await ask(`${at}/list`).closed;
    const client = ask(`${origin}//list?page=2`, { headers: { 'Proxy-Connection': 'keep-alive' } });
    expect([(await client.result()).text, asked[0]!.headers['proxy-connection']]).toEqual([
      `${host}//list?page=2`,
      undefined,
    ]);

    const found = (match: Match) => gateway.requests(match).map(({ service }) => service);
    expect(found('**/list')).toEqual(['app', 'app']);
    expect(found({ host: '*' })).toEqual(['app', 'app', host]);
    const hits: Match[] = [
      `${origin}/**`,
      'http://*.localhost:*//list?page=*',
      { host },
      { host: '*.LOCALHOST' },
      { host: /^api\./ },
      { service: host },
    ];
    for (const match of hits) expect(found(match)).toEqual([host]);
    const misses: Match[] = [
      `https://${host}/**`,
      'http://api.localhost/**',
      `${origin}/other`,
      { host: 'api' },
      { host: 'api.localhost:1' },
    ];
    for (const match of misses) expect(found(match)).toEqual([]);
    expect(await messageOf(gateway.holdRequest('/typo').reached(BRIEFLY))).toContain(`Other hosts seen: ${host}.`);
  });

  test('have their WebSockets held through a tunnel', async () => {
    const { gateway, tunnel } = await createProxyRig();
    const { host, server } = await otherHost();
    new WebSocketServer({ server }).on('connection', (socket) => socket.send('hello'));
    const barrier = gateway.holdFrame(`ws://${host}/live`);
    const socket = await tunnel(host);
    const client = new WebSocket(`ws://${host}/live`, { createConnection: () => socket }).on('error', () => {});
    expect(await barrier.reached()).toMatchObject({ host, text: 'hello' });
    expect(String((await Promise.all([once(client, 'message'), barrier.release()]))[0][0])).toBe('hello');
  });

  test('are refused outside `allowedHosts`, before any connection', async () => {
    const { gateway, url, ask, tunnel } = await createProxyRig({ handler: echoHost, allowedHosts: ['*.ok.localhost'] });
    const [allowed, refused] = [await otherHost('a.ok.localhost'), await otherHost('no.localhost')];
    let connections = 0;
    refused.server.on('connection', () => connections++);
    const results = await Promise.all([url, allowed.origin, refused.origin].map((origin) => ask(`${origin}/`).closed));
    await once((await tunnel(refused.host)).resume().end('\0raw'), 'close');
    expect([results, connections]).toEqual([['end', 'end', 'error'], 0]);
    expect(await messageOf(gateway.holdResponse({ host: refused.host }).reached(BRIEFLY))).toContain(
      'is not in `allowedHosts`',
    );
  });

  test('that never rest do not fail idle()', async () => {
    const { gateway, ask } = await createProxyRig();
    ask(`http://localhost:${await portOf(http.createServer())}/poll`);
    await gateway.seen({ host: 'localhost' });
    await expect(gateway.idle({ quietMs: 10, timeoutMs: 10 })).resolves.toBeUndefined();
  });
});

test("a real origin leads to its service with its Host, and the service's redirects come back to it", async () => {
  const { gateway, listeners, direct, ask } = await createProxyRig({
    handler: ({ headers }, response) => response.writeHead(303, { location: `${direct}/next` }).end(headers.host),
  });
  const { host, origin, asked } = await otherHost();
  listeners.forward('web', { url: direct, origin, deployment: false });
  listeners.forward('app', { url: (await otherHost()).origin, deployment: false });
  const client = ask(`${origin}/`);
  expect([(await client.result()).text, client.response!.headers.location]).toEqual([host, `${origin}/next`]);
  await ask(`${origin.replace('localhost', '127.0.0.1')}/`).closed;
  expect([gateway.requests({ service: 'web' }).length, asked]).toEqual([2, []]);
});

test("the way in says whether a request is the browser's", async () => {
  const { listeners, port, url, ask } = await createProxyRig({ handler: echoHost });
  await ask(`${url}/page`).closed;
  await new Client(`${url}/server`, { headers: { 'sec-fetch-site': 'same-origin' } }).closed;
  const senders = listeners.session.journal.exchanges.map(({ fromBrowser, proxyPort }) => [
    fromBrowser,
    proxyPort === port,
  ]);
  expect(senders).toEqual([
    [true, true],
    [false, false],
  ]);
});

test("Playwright's `request` is journalled at the app's public address, and passes unseen elsewhere", async () => {
  const { listeners, port, url, direct } = await createProxyRig({ handler: echoHost }, senderOf);
  const { host, origin } = await otherHost();
  const request = await playwrightRequest.newContext({ proxy: { server: port.server } });
  onTestFinished(() => request.dispose());
  for (const at of [url, direct]) expect((await request.get(at)).status()).toBe(200);
  expect(await (await request.post(`${origin}//a`, { data: 'x' })).text()).toBe(`${host}//a`);
  expect(listeners.session.journal.exchanges).toMatchObject([{ origin: url, fromBrowser: false }]);
});

test('with no app, traffic passes, and an abort or a death passes too', async () => {
  const { proxy, gateway, direct, ask, next } = await createProxyRig();
  proxy.serve(undefined);
  for (const ender of ['client', 'server']) {
    const client = ask(`${direct}/events`);
    const { response } = await next();
    response.writeHead(200, SSE).flushHeaders();
    expect((await client.head)!.statusCode).toBe(200);
    (ender === 'client' ? client.request : response).destroy();
    expect((await Promise.all([client.closed, once(response, 'close')]))[0]).toBe('error');
  }
  expect(gateway.requests()).toEqual([]);
});

describe('it is no open proxy', () => {
  test('for another program, or for a page that names its port', async () => {
    const { port } = await createProxyRig({}, senderOf);
    const { host, origin, asked } = await otherHost();
    const code = `const socket = net.connect(${new URL(port.server).port}, '127.0.0.1'); socket.write(process.argv[1]); socket.pipe(process.stdout)`;
    for (const line of [`GET ${origin}/`, `CONNECT ${host}`]) {
      const request = `${line} HTTP/1.1\r\nHost: ${host}\r\nUser-Agent: Mozilla/5.0\r\n\r\n`;
      expect((await execa('node', ['-e', code, request])).stdout).toMatch(/^HTTP\/1.1 403/);
    }
    expect((await new Client(port.server, { headers: { Host: host } }).head)!.statusCode).toBe(403);
    expect([asked, new URL(port.server).hostname]).toEqual([[], '127.0.0.1']);
  });

  test.each(process.platform === 'linux' ? [senderByProc, senderByLsof] : [senderByLsof])(
    '%o tells who has connected',
    async (identify) => {
      const server = net.createServer();
      const port = await portOf(server);
      const sender = async () => identify((await once(server, 'connection'))[0]);
      const program = (...args: string[]) =>
        void execa('node', ['-e', `net.connect(${port}, '127.0.0.1')`, '--', ...args], { reject: false });
      net.connect(port, '127.0.0.1').on('error', () => {});
      expect(await sender()).toBe('test');
      program('--remote-debugging-pipe');
      expect(await sender()).toBe('browser');
      program();
      expect(await sender()).toBeUndefined();
    },
  );
});

describe("the user's own proxy", () => {
  const joinTo = (socket: net.Socket, port: number) =>
    socket.pipe(net.connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);

  test('gets its credentials, and all but what it bypasses and the local app', async () => {
    const seen: string[] = [];
    const note = ({ method, url, headers }: http.IncomingMessage) =>
      seen.push(`${method} ${url} ${atob(headers['proxy-authorization']!.slice(6))}`);
    const users = http.createServer((request, response) => response.end(String(note(request))));
    users.on('connect', (request, socket: net.Socket) => {
      note(request);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      joinTo(socket, Number(request.url!.split(':')[1]));
    });
    const proxy = {
      server: `localhost:${await portOf(users)}`,
      bypass: 'x.test, .near.localhost',
      username: 'ann',
      password: 'p:w',
    };
    const { url, ask, tunnel } = await createProxyRig({ handler: echoHost, proxy });
    const [near, far] = [await otherHost('a.near.localhost'), await otherHost('far.localhost')];
    new WebSocketServer({ server: far.server });
    for (const origin of [url, near.origin, far.origin]) expect(await ask(`${origin}/a`).closed).toBe('end');
    const socket = await tunnel(far.host);
    await once(
      new WebSocket(`ws://${far.host}`, { createConnection: () => socket }).on('error', () => {}),
      'open',
    );
    expect(seen).toEqual([`GET ${far.origin}/a ann:p:w`, `CONNECT ${far.host} ann:p:w`]);
  });

  test('may speak SOCKS', async () => {
    const names: string[] = [];
    const users = net.createServer(async (socket) => {
      await once(socket, 'data');
      socket.write(Buffer.from([5, 0]));
      const [asked] = (await once(socket, 'data')) as [Buffer];
      names.push(asked.subarray(5, -2).toString());
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      joinTo(socket, asked.readUInt16BE(asked.length - 2));
    });
    const { ask } = await createProxyRig({ proxy: { server: `socks5://127.0.0.1:${await portOf(users)}` } });
    const { host, origin } = await otherHost('far.localhost');
    expect([(await ask(`${origin}/a`).result()).text, names]).toEqual([`${host}/a`, ['far.localhost']]);
  });
});

test("cookies stay with their hosts, though the gateway's ports share one", async () => {
  const { listeners, direct, ask, next } = await createProxyRig();
  const open = async (name: string, cookies: string[]) => {
    const server = http.createServer(({ headers }, response) =>
      response.setHeader('set-cookie', cookies).end(headers.cookie),
    );
    const url = await listeners.open(name);
    listeners.forward(name, { url: `http://${name}.shop.localhost:${await portOf(server)}`, deployment: true });
    await ask(`${url}/`).closed;
    return async (cookie: string) => (await ask(`${url}/`, { headers: { cookie } }).result()).text;
  };
  const web = await open('web', ['own=1', 'id=web', 'wide=1; Domain=shop.localhost']);
  const api = await open('api', ['id=api']);
  const jar = 'own=1; wide=1; id=api; script=1';
  expect([await web(jar), await api(jar)]).toEqual(['own=1; wide=1; id=web; script=1', 'wide=1; id=api; script=1']);
  ask(`${direct}/`, { headers: { cookie: jar } });
  expect((await next()).request.headers.cookie).toBe('script=1');
});

test('offline ends what is open and fails what is new, on every host, for one context', async () => {
  const { listeners, port, url, ask, next, unreached } = await createProxyRig();
  const { origin, asked } = await otherHost();
  const stream = ask(`${url}/events`);
  (await next()).response.writeHead(200, SSE).flushHeaders();
  await stream.head;
  const online = await goOffline(listeners.session, ({ proxyPort }) => proxyPort === port);
  const preflight = ask(`${origin}/`, { method: 'OPTIONS', headers: { 'access-control-request-method': 'PUT' } });
  expect([await stream.closed, await preflight.closed, asked.length]).toEqual(['error', 'error', 0]);
  const bystander = new Client(url);
  (await next()).response.end();
  online();
  expect([await bystander.closed, await ask(`${origin}/`).closed, unreached()]).toEqual(['end', 'end', []]);
});
