// Measures the scheduled runs that `holdframe explore` needs to find each known bug, and proves what it saves.
//
//   npm run bench:explore -- [--again] [--workers N] [REGEXP...]
//
// Results are kept in artifacts/bench/explore, so a second call goes on where the first stopped.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execaNode } from 'execa';
import type { Findings } from '../../runner/search/findings.js';
import type { Results } from '../../runner/results.js';
import { messageOf } from '../../server/model/errors.js';
import { targets, type Target } from './targets.js';

interface Measure {
  runs: number;
  title?: string;
  firstRun?: number;
  verdict?: string;
}

const OUT = resolve('artifacts/bench/explore');

const { values, positionals } = parseArgs({
  options: { again: { type: 'boolean' }, workers: { type: 'string' } },
  allowPositionals: true,
});
const chosen = (positionals.length > 0 ? positionals : ['']).flatMap((pattern) => {
  const matching = targets.filter(({ name }) => new RegExp(pattern).test(name));
  if (matching.length === 0) throw new Error(`No target matches ${pattern}. See bench/explore/targets.ts.`);
  return matching;
});

const fileOf = (target: Target): string => join(OUT, target.name, 'result.json');
const read = (file: string): unknown => JSON.parse(readFileSync(file, 'utf8'));

/** Runs a command into a folder and a log of its name, and returns the folder if the command came to an answer. */
async function holdframe(target: Target, command: string, args: string[], env: Target['buggy']): Promise<string> {
  const out = join(OUT, target.name, command);
  const workers = values.workers ? ['--workers', values.workers] : [];
  const { exitCode, all } = await execaNode(
    resolve('bin/holdframe.js'),
    [command, ...args, ...workers, '--project', 'desktop', '--out', out],
    { cwd: target.cwd, env, all: true, reject: false },
  );
  writeFileSync(`${out}.log`, all);
  if (exitCode === 0 || exitCode === 1) return out;
  throw new Error(`${command} ended with ${exitCode}. See ${out}.log`);
}

async function measure(target: Target): Promise<Measure> {
  const { select, faults, depth, buggy, before } = target;
  const search = [...select, '--faults', faults, '--depth', String(depth), '--first'];
  const explored = await holdframe(target, 'explore', search, buggy);
  const { runs, findings } = read(join(explored, 'findings.json')) as Findings;
  if (findings.length === 0) return { runs };
  const { title, firstRun, schedule } = findings[0]!;
  const proof = await holdframe(target, 'prove', ['--schedule', join(explored, schedule), '--repeat', '5'], before);
  const { verdict } = (read(join(proof, 'results.json')) as Results).scenarios[0]!;
  return { runs, title, firstRun, verdict };
}

for (const target of new Set(chosen)) {
  if (existsSync(fileOf(target)) && !values.again) continue;
  mkdirSync(join(OUT, target.name), { recursive: true });
  try {
    const result = await measure(target);
    writeFileSync(fileOf(target), JSON.stringify(result));
    console.error(target.name, JSON.stringify(result));
  } catch (error) {
    console.error(target.name, messageOf(error));
    process.exitCode = 1;
  }
}

console.log('| Bug | Faults | First found at run | By | `prove --repeat 5` |\n|---|---|---|---|---|');
for (const target of targets) {
  const measured = (existsSync(fileOf(target)) ? read(fileOf(target)) : {}) as Partial<Measure>;
  const { runs, title = '', firstRun, verdict = '' } = measured;
  const found = firstRun ?? (runs === undefined ? 'not measured' : `missed in ${runs}`);
  const faults = `\`${target.faults}\`${target.depth > 1 ? `, depth ${target.depth}` : ''}`;
  const by = title.replace(/ fails '.*/, '').replaceAll('*', '\\*');
  console.log(`| \`${target.name}\` | ${faults} | ${found} | ${by} | ${verdict} |`);
}
