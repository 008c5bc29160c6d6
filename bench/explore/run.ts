// Searches for each known bug with `holdframe explore`, and proves the schedule that it saves.
//
//   npm run bench:explore -- [--blind] [--again] [--no-prove] [--workers N] [--time T] [--faults LIST] [REGEXP...]
//
// Without --blind, each search is given the right journey and fault. With it, each gets a plain suite and every
// fault, and the correct apps are searched too. Each search and each proof is kept in artifacts/bench, so a second
// call goes on where the first stopped.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execaNode } from 'execa';
import type { Findings } from '../../runner/search/findings.js';
import { placesOf } from '../../runner/report/cause.js';
import type { Results } from '../../runner/results.js';
import { messageOf } from '../../server/model/errors.js';
import { blameOf, type Blame } from './blame.js';
import { BLIND, HINTED, type Target } from './targets.js';

interface Measure {
  runs: number;
  seconds: number;
  finding?: Pick<Findings['findings'][number], 'title' | 'firstRun' | 'schedule'>;
  /** The first three lines of its cause, or else its route, and whether those are where the fix is. */
  named?: string;
  blame?: Blame;
  verdict?: string;
}

const [flag, text] = [{ type: 'boolean' }, { type: 'string' }] as const;
const { values, positionals } = parseArgs({
  options: { blind: flag, again: flag, 'no-prove': flag, workers: text, time: text, faults: text },
  allowPositionals: true,
});
const OUT = resolve(`artifacts/bench/${values.blind ? 'blind' : 'explore'}`);
const targets = values.blind ? BLIND : HINTED;
const chosen = (positionals.length > 0 ? positionals : ['']).flatMap((pattern) => {
  const matching = targets.filter(({ name }) => new RegExp(pattern).test(name));
  if (matching.length === 0) throw new Error(`No target matches ${pattern}. See bench/explore/targets.ts.`);
  return matching;
});

const fileOf = (target: Target): string => join(OUT, target.name, 'result.json');
const read = (file: string): unknown => JSON.parse(readFileSync(file, 'utf8'));
const kept = (target: Target): Measure | undefined =>
  existsSync(fileOf(target)) ? (read(fileOf(target)) as Measure) : undefined;

/** Runs a command into a folder and a log of its name, and returns the folder if the command came to an answer. */
async function holdframe(target: Target, command: string, args: string[], env: Target['buggy']): Promise<string> {
  const out = join(OUT, target.name, command);
  const workers = values.workers ? ['--workers', values.workers] : [];
  const log = { file: `${out}.log`, append: true };
  writeFileSync(log.file, '');
  const { exitCode } = await execaNode(
    resolve('bin/holdframe.js'),
    [command, ...args, ...workers, ...target.project, '--out', out],
    { cwd: target.cwd, env, stdout: log, stderr: log, reject: false },
  );
  // A search whose time ran out in its first pass has missed the bug, like any other.
  if (exitCode === 0 || exitCode === 1 || (exitCode === 3 && command === 'explore')) return out;
  throw new Error(`${command} ended with ${exitCode}. See ${log.file}`);
}

async function search(target: Target): Promise<Measure> {
  const startedAt = performance.now();
  const own = (['time', 'faults'] as const).flatMap((name) => (values[name] ? [`--${name}`, values[name]] : []));
  const out = await holdframe(target, 'explore', [...target.search, ...own], target.buggy);
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  const { runs, findings } = read(join(out, 'findings.json')) as Findings;
  const [finding] = findings.map(({ title, firstRun, schedule }) => ({ title, firstRun, schedule }));
  const cause = findings[0]?.cause;
  return { runs, seconds, finding, named: cause && placesOf(cause), blame: cause && blameOf(target, cause) };
}

async function prove(target: Target, schedule: string): Promise<string> {
  const args = ['--schedule', join(OUT, target.name, 'explore', schedule), '--repeat', '5'];
  const out = await holdframe(target, 'prove', args, target.before);
  return (read(join(out, 'results.json')) as Results).scenarios[0]!.verdict;
}

for (const target of new Set(chosen)) {
  mkdirSync(join(OUT, target.name), { recursive: true });
  try {
    const result = (values.again ? undefined : kept(target)) ?? (await search(target));
    writeFileSync(fileOf(target), JSON.stringify(result));
    if (result.finding && target.before && !values['no-prove']) {
      result.verdict ??= await prove(target, result.finding.schedule);
      writeFileSync(fileOf(target), JSON.stringify(result));
    }
    console.error(target.name, JSON.stringify(result));
  } catch (error) {
    console.error(target.name, messageOf(error));
    process.exitCode = 1;
  }
}

console.log('| Target | Result | Seconds | Finding | Its fix | `prove --repeat 5` |\n|---|---|---|---|---|---|');
for (const target of targets) {
  const measure = kept(target);
  if (!measure) continue;
  const { runs, seconds, finding, blame = '', verdict = '' } = measure;
  const [found, none] = target.buggy ? ['found', 'missed'] : ['**false alarm**', 'silent'];
  const result = finding ? `${found} at run ${finding.firstRun}` : `${none} in ${runs} runs`;
  const title = finding?.title.replace(/[*|]/g, '\\$&') ?? '';
  console.log(`| \`${target.name}\` | ${result} | ${seconds} | ${title} | ${blame} | ${verdict} |`);
}
const count = (blame: Blame): number => targets.filter((target) => kept(target)?.blame === blame).length;
console.log(
  `\nOf ${count('named') + count('not named')} found bugs with a fix in the page, ${count('named')} have it among the first three lines.`,
);
const unmeasured = targets.filter((target) => !kept(target)).map(({ name }) => name);
if (unmeasured.length > 0) console.log(`\nNot measured: ${unmeasured.join(', ')}`);
