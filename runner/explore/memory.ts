// What one call of `explore` keeps for the next.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { learn } from '../../core/calm/usual.js';
import type { RunRecord } from '../../fixtures/record.js';
import { repositoryOf, tryCommit, tryGit } from '../../server/revision/git.js';
import { cacheDir, digest, isWithin } from '../../server/system/paths.js';
import { scrubData } from '../door.js';
import { storeRun } from '../output/store-run.js';
import type { Plan } from '../playwright/messages.js';
import type { RunResult } from '../results.js';
import type { Case, Pair } from '../search/cases.js';
import type { Kept } from '../search/progress.js';
import type { Search } from '../search/search.js';
import type { ExploreCall } from './call.js';

/** A run whose files are in the memory's folder. */
export type StoredRun = RunResult & Pick<RunRecord, 'viewport' | 'revision'>;

interface State extends Pick<Kept, 'noisy'> {
  /** Digests of the code at the start and at the end of each call. An app may keep its data among it. */
  codes: string[];
  settled: string[];
  cases: Case<StoredRun>[];
}

const KEPT_MS = 7 * 24 * 3_600_000;

/** Outside git, these are taken for output. */
const NOT_CODE = /^(\.|node_modules$|artifacts$|test-results$|playwright-report$|__pycache__$|venv$)/;

/** It belongs to one `--out`. It is in the cache, since it has what pages showed. */
export class Memory {
  readonly dir: string;
  readonly kept: Kept & Pick<State, 'cases'> = { settled: new Set(), cases: [], noisy: {} };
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

  /** What is noise stays known whatever the code. Returns why the rest cannot be resumed, if so. */
  open(code: string, resume: boolean): 'nothing' | 'changed' | undefined {
    const file = join(this.dir, 'state.json');
    const state = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as State) : undefined;
    const isSame = state?.codes.includes(code);
    this.kept.noisy = state?.noisy ?? {};
    if (resume && isSame) Object.assign(this.kept, { settled: new Set(state!.settled), cases: state!.cases });
    this.codes = [...(resume && isSame ? state!.codes : []), code];
    return !state ? 'nothing' : isSame ? undefined : 'changed';
  }

  /** Keeps a search as far as it came. Returns all of its findings, those of the calls before it too. */
  keep(code: string, { cases: { found }, tests }: Search): Case<StoredRun>[] {
    const { dir, kept } = this;
    if (kept.cases.length === 0) rmSync(join(dir, 'runs'), { recursive: true, force: true });
    mkdirSync(dir, { recursive: true });
    const stored = new Map<RunRecord, StoredRun>();
    const store = (record: RunRecord): StoredRun => {
      const { viewport, revision } = record;
      if (!stored.has(record))
        stored.set(record, { ...storeRun(dir, `runs/${randomUUID().slice(0, 8)}`, record).result, viewport, revision });
      return stored.get(record)!;
    };
    const both = (pair: Pair): Pair<StoredRun> => [store(pair[0]), store(pair[1])];
    const cases = [...kept.cases, ...found.map((one) => ({ ...one, own: both(one.own), pairs: one.pairs.map(both) }))];
    for (const { spec, experiment } of tests) {
      const traces = experiment?.calm.traces ?? [];
      if (traces.length > 1) kept.noisy[spec.id] = learn({ traces }).noisy('first');
    }
    const state: State = {
      codes: [...this.codes, code],
      settled: [...kept.settled],
      noisy: kept.noisy,
      cases: scrubData(cases, dir),
    };
    // A call that is killed must not leave half of it.
    writeFileSync(join(dir, 'state.new'), JSON.stringify(state));
    renameSync(join(dir, 'state.new'), join(dir, 'state.json'));
    return cases;
  }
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
