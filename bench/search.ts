// What a search costs: beside its plain suite, from a hit to its proof, and as pages and suites grow.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import type { Findings } from '../runner/search/findings.js';
import { interleave, print, seconds } from './rounds.js';

const OUT = resolve('artifacts/bench/search');
const PEAKS = join(OUT, 'peaks');
/** Each process of Node notes its peak as it exits. */
const NOTE_PEAK = `import { appendFileSync } from 'node:fs';
process.on('exit', () => appendFileSync(${JSON.stringify(PEAKS)}, process.resourceUsage().maxRSS + '\\n'));`;

interface Call {
  cwd?: string;
  env?: Record<string, string>;
}

async function holdframe(args: string[], exitCodes: number[], { cwd = 'bench/list', env }: Call): Promise<void> {
  const { exitCode = -1, all } = await execa('node', [resolve('bin/holdframe.js'), ...args], {
    cwd,
    env,
    all: true,
    reject: false,
  });
  if (!exitCodes.includes(exitCode)) throw new Error(`${args[0]} in ${cwd} ended with ${exitCode}.\n${all}`);
}

function findings(): Findings {
  return JSON.parse(readFileSync(join(OUT, 'explore/findings.json'), 'utf8')) as Findings;
}

const EXPLORE = ['explore', '--out', join(OUT, 'explore')];

/** The default search of the suite in $SUITE, or of the demo's plain one, with as many workers as the suite has. */
export async function firstPass(rounds: number): Promise<void> {
  const cwd = process.env.SUITE ?? 'bench/explore/demo';
  const project = process.env.SUITE ? [] : ['--project=desktop'];
  const plain = (): Promise<unknown> =>
    process.env.SUITE
      ? execa('playwright', ['test', '--reporter=dot'], { cwd, preferLocal: true })
      : // The demo has no `webServer`, so its suite needs holdframe to start it.
        execa('node', ['bench/untouched/under-holdframe.js', `${cwd}/playwright.config.ts`, 'desktop']);
  await plain();
  const { time } = await interleave(['explore', 'plain'], rounds, async (name) => ({
    time: await seconds(name === 'plain' ? plain : () => holdframe([...EXPLORE, ...project], [0, 1], { cwd })),
  }));
  const { points, allRuns } = findings();
  print(
    `A first pass of ${cwd}, ${points.tried} of ${points.total} points in ${allRuns} runs, seconds`,
    time!,
    'explore',
  );
}

/** For a test of about a second. The search's time includes its start and its first pass up to the hit. */
export async function evidence(rounds: number): Promise<void> {
  const { time } = await interleave(['explore --first', 'the printed prove'], rounds, async (name) => {
    const search = (): Promise<void> => holdframe([...EXPLORE, '--first'], [1], { env: { RACE: '1' } });
    const prove = (): Promise<void> => {
      const schedule = join(OUT, 'explore', findings().findings[0]!.schedule);
      return holdframe(['prove', '--repeat=5', '--schedule', schedule, '--out', join(OUT, 'prove')], [0], {});
    };
    return { time: await seconds(name === 'the printed prove' ? prove : search) };
  });
  print('A race in a short test, with pictures and films, seconds', time!, 'explore --first');
}

export async function size(rounds: number): Promise<void> {
  mkdirSync(OUT, { recursive: true });
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(NOTE_PEAK)}`;
  const sizes = { ROWS: ['1000', '10000'], TESTS: ['30', '300'] };
  for (const [variable, amounts] of Object.entries(sizes)) {
    const { time, memory } = await interleave(amounts, rounds, async (amount) => {
      writeFileSync(PEAKS, '');
      const env = { [variable]: amount, NODE_OPTIONS };
      const took = await seconds(() => holdframe([...EXPLORE, '--faults=delay'], [0], { env }));
      return { time: took, memory: Math.max(...readFileSync(PEAKS, 'utf8').split('\n').map(Number)) / 1024 };
    });
    print(`A search with delay by ${variable.toLowerCase()}, seconds`, time!, amounts[1]!);
    print('Its largest process of Node, MiB', memory!, amounts[1]!);
  }
}
