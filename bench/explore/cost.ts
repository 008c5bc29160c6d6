// Times one search of the demo's journeys here and in the first release, with the same faults.
//
//   npm run bench:cost -- [--base DIR] [--grep TITLE] [--faults LIST] [--defect NAME] [--workers N]
//
// DIR is a built checkout of the first release. Without it, one is made in artifacts/bench. The whole sweep takes the
// first release 40 minutes, and `--grep 'remove an agent'` a few.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import type { Findings } from '../../runner/search/findings.js';

const FIRST_RELEASE = '68eb4df';
const OUT = resolve('artifacts/bench/cost');

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { base: text, grep: text, faults: text, defect: text, workers: text } });
const { grep = '.', faults = 'delay,cut,lose,restart,freeze,split', defect = '', workers = '4' } = values;

async function checkOut(dir: string): Promise<string> {
  if (existsSync(join(dir, 'dist'))) return dir;
  mkdirSync(OUT, { recursive: true });
  await execa('git', ['clone', '--quiet', '--no-checkout', '.', dir]);
  await execa('git', ['checkout', '--quiet', FIRST_RELEASE], { cwd: dir });
  await execa('npm', ['ci'], { cwd: dir, stdio: 'inherit' });
  return dir;
}

async function sweep(name: string, cwd: string): Promise<number> {
  const out = join(OUT, name);
  const search = ['journeys', '--grep', grep, '--faults', faults, '--budget', '5000', '--workers', workers];
  const { exitCode, all, durationMs } = await execa(
    process.execPath,
    ['bin/holdframe.js', 'explore', ...search, '--out', out],
    { cwd, env: { DEFECT: defect }, all: true, reject: false },
  );
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`The search in ${cwd} ended with ${exitCode}.\n${all}`);
  const { points, allRuns, findings } = JSON.parse(readFileSync(join(out, 'findings.json'), 'utf8')) as Findings;
  const checks = [...new Set(findings.map(({ check }) => check))].sort().join('; ') || 'none';
  console.log(
    `| ${name} | ${points.tried} of ${points.total} | ${allRuns} | ${Math.round(durationMs / 1000)} s | ${checks} |`,
  );
  return durationMs;
}

const base = resolve(values.base ?? (await checkOut(join(OUT, 'checkout'))));
console.log('| Version | Points tried | Runs | Time | Failed checks |\n|---|---|---|---|---|');
const now = await sweep('now', '.');
console.log(`\nThe same faults cost ${(now / (await sweep(FIRST_RELEASE, base))).toFixed(2)} of what they did.`);
