// A search is a function of its runs. So `--resume` only has to remember them, and go through the search again.
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { judge } from '../../fixtures/oracles/index.js';
import { repositoryOf, tryCommit, tryGit } from '../../server/revision/git.js';
import { cacheDir, digest, isWithin } from '../../server/system/paths.js';
import type { Plan } from '../playwright/messages.js';
import type { Order, Seen } from '../search/runs.js';
import type { ExploreCall } from './call.js';

const KEPT_MS = 7 * 24 * 3_600_000;

/** Outside git, these are taken for output. */
const NOT_CODE = /^(\.|node_modules$|artifacts$|test-results$|playwright-report$|__pycache__$|venv$)/;

/** The runs of the last call with this `--out`, and their files. It is in the cache, since it has what pages showed. */
export class Memory {
  readonly dir: string;
  private readonly runs = new Map<string, Seen[]>();
  private codes: string[] = [];

  constructor(out: string) {
    const all = join(cacheDir(), '..', 'searches');
    mkdirSync(all, { recursive: true, mode: 0o700 });
    for (const old of readdirSync(all).map((name) => join(all, name))) {
      const changedMs = statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (changedMs < Date.now() - KEPT_MS) rmSync(old, { recursive: true, force: true });
    }
    this.dir = join(all, digest(resolve(out)));
  }

  /** Returns how many runs it remembers, or why it starts afresh. */
  open(code: string, resume: boolean): number | 'nothing' | 'changed' {
    const lines = (name: string): string[] =>
      existsSync(join(this.dir, name)) ? readFileSync(join(this.dir, name), 'utf8').split('\n').slice(0, -1) : [];
    const earlier = lines('code');
    if (!resume || !earlier.includes(code)) rmSync(this.dir, { recursive: true, force: true });
    mkdirSync(this.dir, { recursive: true });
    const runs = lines('log');
    // A call that was killed may have left half a line.
    writeFileSync(join(this.dir, 'log'), runs.map((line) => `${line}\n`).join(''));
    for (const [key, seen] of runs.map((line) => JSON.parse(line) as [string, Seen])) {
      this.runs.set(key, [...(this.runs.get(key) ?? []), seen]);
    }
    this.sign(code);
    return earlier.length === 0 ? 'nothing' : earlier.includes(code) ? runs.length : 'changed';
  }

  /** An app may keep its data among the code, so the state at the end of a call counts as the same. */
  sign(code: string): void {
    this.codes.push(code);
    writeFileSync(join(this.dir, 'code'), `${this.codes.join('\n')}\n`);
  }

  has(order: Order): boolean {
    return Boolean(this.runs.get(keyOf(order))?.length);
  }

  take(order: Order): Seen | undefined {
    return this.runs.get(keyOf(order))?.shift();
  }

  add(order: Order, seen: Seen): void {
    const { observe } = order.trial;
    const observation = seen.notes?.observation;
    const isSpent =
      typeof observe === 'object' && observation && !observation.failure && judge(observation, observe).length === 0;
    const kept = isSpent ? { ...seen, notes: { ...seen.notes, observation: undefined } } : seen;
    appendFileSync(join(this.dir, 'log'), `${JSON.stringify([keyOf(order), kept])}\n`);
  }
}

/** A calibration grows during a search, so only the names of its oracles count. */
function keyOf({ spec, trial }: Order): string {
  return digest([
    spec.id,
    { ...trial, observe: typeof trial.observe === 'object' ? Object.keys(trial.observe.usual) : trial.observe },
  ]);
}

/** A digest of all that decides what a run does: the files, the revision and the way in which the app is reset. */
export async function codeOf(
  { configDir, digest: specs }: Plan,
  { revision, reset, out }: ExploreCall,
): Promise<string> {
  const root = await repositoryOf(configDir);
  const ask = async (...args: string[]): Promise<string> =>
    (await tryGit(root!, ['--no-optional-locks', ...args])).stdout;
  const inGit = root && [
    await ask('rev-parse', 'HEAD'),
    await ask('diff', 'HEAD', '--binary'),
    revision && (await tryCommit(root, revision)),
  ];
  const untracked = root && (await ask('ls-files', '-z', '--others', '--exclude-standard')).split('\0');
  const files = [
    ...(untracked ? untracked.map((file) => join(root, file)) : filesBelow(configDir)),
    ...(revision && statSync(revision, { throwIfNoEntry: false })?.isDirectory() ? filesBelow(resolve(revision)) : []),
  ];
  const hash = createHash('sha256').update(JSON.stringify([specs, revision, reset, inGit]));
  for (const file of files.sort()) {
    if (isWithin(resolve(out), file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

function filesBelow(dir: string): string[] {
  const entries = readdirSync(dir, { withFileTypes: true }).filter(({ name }) => !NOT_CODE.test(name));
  return entries.flatMap((entry) => (entry.isDirectory() ? filesBelow(join(dir, entry.name)) : join(dir, entry.name)));
}
