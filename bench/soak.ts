// npm run soak -- [--runs N] [--busy N]
// Proves every reproduction and example again and again on a busy machine. Exits 1 on any wrong verdict or leftover.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import type { Results } from '../runner/results.js';

const SUITES = { specs: '.', examples: 'examples' };
const REPEAT = 3;
/** Inherited by every process that a run starts. */
const MARK = `HOLDFRAME_SOAK=${randomUUID()}`;

const { values } = parseArgs({ options: { runs: { type: 'string' }, busy: { type: 'string' } } });
const wanted = Number(values.runs ?? 1000);

function leftovers(): string[] {
  const read = (pid: string, file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'latin1');
    } catch {
      // It has ended, or it is someone else's.
      return '';
    }
  };
  const marked = readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && read(pid, 'environ').includes(MARK));
  return marked.map((pid) => `left behind: ${pid} ${read(pid, 'cmdline').replaceAll('\0', ' ')}`);
}

async function proveOnce(cwd: string, out: string): Promise<{ runs: number; faults: string[] }> {
  const [name, value] = MARK.split('=');
  const args = [resolve('bin/holdframe.js'), 'prove', `--repeat=${REPEAT}`, `--out=${out}`];
  const { exitCode, all } = await execa('node', args, { cwd, env: { [name!]: value }, all: true, reject: false });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`prove ended with ${exitCode}:\n${all}`);
  const { scenarios, errors = [] } = JSON.parse(readFileSync(`${out}/results.json`, 'utf8')) as Results;
  const judged = scenarios.filter(({ verdict }) => verdict !== 'skipped');
  if (judged.length === 0) throw new Error(`prove ran nothing:\n${all}`);
  const wrong = judged
    .filter(({ verdict, title }) => verdict !== (title.includes(' guard:') ? 'guarded' : 'proven'))
    .map(({ verdict, title, project, reason = '' }) => `${verdict}: ${title} [${project}] ${reason.split('\n')[0]}`);
  const runs = judged.reduce((sum, { before, after }) => sum + before.runs.length + after.runs.length, 0);
  return { runs, faults: [...errors, ...wrong, ...leftovers()] };
}

function cpuTime(): { idle: number; all: number } {
  const times = cpus().map((cpu) => cpu.times);
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
  return { idle: sum(times.map(({ idle }) => idle)), all: sum(times.flatMap((time) => Object.values(time))) };
}

// Each spins until this process is gone, however that happens.
const SPIN = 'const parent = process.ppid; while (process.ppid === parent) for (let n = 0; n < 1e7; n++);';
const busy = Array.from({ length: Number(values.busy ?? availableParallelism()) }, () => spawn('node', ['-e', SPIN]));
const start = cpuTime();
let runs = 0;
let faults = 0;
try {
  for (let round = 1; runs < wanted; round++) {
    for (const [suite, cwd] of Object.entries(SUITES)) {
      const out = `artifacts/soak/${round}-${suite}`;
      const result = await proveOnce(cwd, resolve(out));
      runs += result.runs;
      faults += result.faults.length;
      console.log([`${out}: ${result.runs} runs, ${result.faults.length} faults`, ...result.faults].join('\n  '));
    }
  }
} finally {
  for (const child of busy) child.kill();
}
const end = cpuTime();
const load = Math.round(100 * (1 - (end.idle - start.idle) / (end.all - start.all)));
console.log(`${runs} runs in ${Math.round(process.uptime() / 60)} min, cores ${load}% busy: ${faults} faults.`);
process.exitCode = faults === 0 ? 0 : 1;
