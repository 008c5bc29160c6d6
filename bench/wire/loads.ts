import { once } from 'node:events';
import http from 'node:http';
import { finished } from 'node:stream/promises';
import { seconds } from '../rounds.js';

async function get(url: string, agent: http.Agent | false = false): Promise<http.IncomingMessage> {
  const [response] = (await once(http.get(url, { agent }), 'response')) as [http.IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  return response;
}

/** The seconds that one stream of `count` frames takes. */
export function flood(url: string, count: number): Promise<number> {
  return seconds(async () => {
    let last: Buffer[] = [];
    await finished(
      (await get(`${url}/flood/${count}`)).on('data', (chunk: Buffer) => (last = [last.at(-1) ?? chunk, chunk])),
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
