import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { interleave, print, quantile } from '../rounds.js';
import type { Usage } from './contender.js';
import { flood, latencies, openStreams, smallRequests } from './loads.js';

type Figures = Record<string, number>;
type Load = (url: string, usage: () => Promise<Usage>) => Promise<Figures>;

async function withChild<T>(
  file: string,
  args: string[],
  use: (url: string, child: ChildProcess) => Promise<T>,
): Promise<T> {
  const child = fork(new URL(file, import.meta.url), args, { execArgv: ['--expose-gc', ...process.execArgv] });
  try {
    return await use(((await once(child, 'message')) as [string])[0], child);
  } finally {
    child.disconnect();
    await once(child, 'exit');
  }
}

/** Every sample has processes of its own, so that none inherits another's heap. `direct` has no contender. */
function through(name: string, load: Load, protocol = ''): Promise<Figures> {
  const [contender, match = ''] = name.split(', ');
  const usageOf = (child: ChildProcess) => async (): Promise<Usage> => {
    child.send('usage');
    return ((await once(child, 'message')) as [Usage])[0];
  };
  return withChild('origin.js', [protocol], (origin, server) =>
    contender === 'direct'
      ? load(origin, usageOf(server))
      : withChild('contender.js', [contender!, origin, match], (url, child) => load(url, usageOf(child))),
  );
}

async function compare(names: string[], rounds: number, load: Load, protocol = ''): Promise<void> {
  const figures = await interleave(names, rounds, (name) => through(name, load, protocol));
  for (const [title, samples] of Object.entries(figures)) print(title, samples, names[0]!);
}

/** Through the forward proxy, beside a pipe that does the same to the connection and reads nothing. */
export async function proxied(rounds: number): Promise<void> {
  for (const protocol of ['', 'https', 'h2']) {
    const load: Load = async (url) => {
      await flood(url, 50_000, protocol);
      return {
        [`SSE frames a second through the proxy, ${protocol || 'http'}`]:
          300_000 / (await flood(url, 300_000, protocol)),
      };
    };
    await compare(['proxy', protocol ? 'TLS pipe' : 'pipe'], rounds, load, protocol);
  }
}

/** `holdframe, json` has a barrier that must parse every frame. */
export function frames(rounds: number): Promise<void> {
  return compare(['holdframe', 'holdframe, json', 'pipe', 'mockttp'], rounds, async (url) => {
    await flood(url, 50_000);
    return { 'SSE frames a second': 300_000 / (await flood(url, 300_000)) };
  });
}

export function requests(rounds: number): Promise<void> {
  return compare(['holdframe', 'pipe', 'mockttp'], rounds, async (url) => {
    await smallRequests(url, 3000);
    return { 'Small requests a second': 6000 / (await smallRequests(url, 6000)) };
  });
}

export function latency(rounds: number): Promise<void> {
  return compare(['holdframe', 'mockttp', 'direct'], rounds, async (url) => {
    await latencies(url, 2000);
    const found = await latencies(url, 3000);
    return {
      'Latency of a frame, p50, µs': quantile(found, 0.5),
      'Latency of a frame, p99, µs': quantile(found, 0.99),
    };
  });
}

export function memory(rounds: number): Promise<void> {
  return compare(['holdframe', 'mockttp'], rounds, async (url, usage) => {
    const close = await openStreams(url, 1000);
    return { 'Memory with 1,000 open streams, RSS in MB': (await usage().finally(close)).rssMb };
  });
}

export async function scale(rounds: number): Promise<void> {
  const counts = ['100,000', '1,000,000', '3,000,000'];
  const figures = await interleave(counts, rounds, (count) =>
    through('holdframe', async (url, usage) => {
      const length = Number(count.replaceAll(',', ''));
      const time = await flood(url, length);
      const { rssMb, retainedMb } = await usage();
      return {
        'One long stream, µs a frame': (time * 1e6) / length,
        'One long stream, MB retained after it': retainedMb,
        'One long stream, RSS in MB after it': rssMb,
      };
    }),
  );
  for (const [title, samples] of Object.entries(figures)) print(title, samples, '1,000,000');
}
