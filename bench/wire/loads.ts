import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import tls from 'node:tls';
import { seconds } from '../rounds.js';

async function get(url: string, agent: http.Agent | false = false): Promise<http.IncomingMessage> {
  const [response] = (await once(http.get(url, { agent }), 'response')) as [http.IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  return response;
}

/** Asks as a browser would. An address with a fragment is a proxy, and the origin to ask it for. */
async function browse(address: string, path: string): Promise<Readable> {
  const [url = '', behind] = address.split('#');
  const { host, protocol, origin } = new URL(behind ?? url);
  const ask = async (options: http.RequestOptions, event: string): Promise<unknown[]> =>
    once(http.request(url.replace('https', 'http'), options).end(), event);
  const plain = async (options: http.RequestOptions): Promise<Readable> =>
    (await ask(options, 'response'))[0] as Readable;
  if (protocol === 'http:') return plain({ path: (behind ?? '') + path, headers: { host }, agent: false });
  const connect = { method: 'CONNECT', path: host, headers: { 'user-agent': 'bench' } };
  const socket = behind
    ? ((await ask(connect, 'connect'))[1] as net.Socket)
    : net.connect(Number(new URL(url).port), '127.0.0.1');
  const secure = tls.connect({
    socket,
    rejectUnauthorized: false,
    ALPNProtocols: [path.endsWith('/h2') ? 'h2' : 'http/1.1'],
  });
  await once(secure, 'secureConnect');
  if (secure.alpnProtocol !== 'h2') return plain({ path, createConnection: () => secure });
  // Chromium's windows.
  const session = http2.connect(origin, { createConnection: () => secure, settings: { initialWindowSize: 6 << 20 } });
  session.on('connect', () => session.setLocalWindowSize(15 << 20));
  return session.request({ ':path': path }).on('close', () => session.destroy());
}

/** The seconds that one stream of `count` frames takes. */
export function flood(url: string, count: number, protocol = ''): Promise<number> {
  return seconds(async () => {
    let last: Buffer[] = [];
    const stream = await browse(url, `/flood/${count}/${protocol}`);
    await once(
      stream.on('data', (chunk: Buffer) => (last = [last.at(-1) ?? chunk, chunk])),
      'end',
    );
    if (!Buffer.concat(last).includes(`"index":${count - 1},`)) throw new Error('The last frame did not arrive.');
  });
}

/** The seconds that `count` small requests take on six connections, as a browser has. */
export async function smallRequests(url: string, count: number): Promise<number> {
  const agent = new http.Agent({ keepAlive: true });
  let left = count;
  const connection = async (): Promise<void> => {
    while (left-- > 0) await finished((await get(`${url}/small`, agent)).resume());
  };
  return seconds(() => Promise.all(Array.from({ length: 6 }, connection))).finally(() => agent.destroy());
}

/** The microseconds from the server's write to the client's read, for frames that are sent 1 ms apart. */
export async function latencies(url: string, count: number): Promise<number[]> {
  const found: number[] = [];
  const response = (await get(`${url}/tick/${count}`)).setEncoding('latin1').on('data', (text: string) => {
    const now = process.hrtime.bigint();
    for (const [, sent] of text.matchAll(/data: (\d+)\n/g)) found.push(Number(now - BigInt(sent!)) / 1000);
  });
  await finished(response);
  return found;
}

/** Opens streams that stay open, and returns the function that closes them. */
export async function openStreams(url: string, count: number): Promise<() => void> {
  const streams: http.IncomingMessage[] = [];
  // mockttp sees a loop when a client has the same address and port as one of its own sockets, as Linux allows.
  const localAddress = process.platform === 'linux' ? '127.0.0.2' : undefined;
  const agent = new http.Agent({ localAddress });
  for (let n = 0; n < count; n++) {
    streams.push((await get(`${url}/open`, agent)).on('error', () => {}));
    await once(streams[n]!, 'data');
  }
  return () => streams.forEach((stream) => stream.destroy());
}
