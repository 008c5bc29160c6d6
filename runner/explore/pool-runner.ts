import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunRecord } from '../../fixtures/record.js';
import { TrialFiles } from '../../fixtures/schedule/trial.js';
import { scratchDir } from '../../server/system/paths.js';
import { absoluteRevision } from '../commands/options.js';
import { CallFailed, EXIT } from '../exit.js';
import { storeRun } from '../output/store-run.js';
import type { Plan } from '../playwright/messages.js';
import { runPlaywright, type Pool } from '../playwright/run.js';
import type { Order, Runner, Seen } from '../search/runs.js';
import type { Progress } from '../terminal/progress.js';
import type { ExploreCall } from './call.js';
import type { Memory } from './memory.js';

/** Runs the orders of a search in one Playwright, whose workers and browsers stay alive. */
export class PoolRunner implements Runner {
  workers = 1;
  /** Every run so far, and those of them that this call made. */
  runs = 0;
  fresh = 0;
  revision?: Seen['revision'];
  private pool?: Pool;
  /** Rejects if Playwright ends before it is told to. */
  private ended: Promise<unknown> = Promise.resolve();
  private closed = false;
  private readonly answers = new Map<number, (record: RunRecord) => void>();
  private readonly repeats = new Map<string, number>();
  private readonly trials = mkdtempSync(join(scratchDir('trials'), 'call-'));

  constructor(
    private readonly call: ExploreCall,
    private readonly memory: Memory,
  ) {}

  /** Resolves once the project is set up. A shard with no spec has no pool. */
  start(progress: Pick<Progress, 'write'>, signal: AbortSignal): Promise<Partial<Pool> & { plan: Plan }> {
    const { revision, selection, shard, reset, allowRemote, recording } = this.call;
    return new Promise((resolve, reject) => {
      this.ended = runPlaywright({
        invocation: {
          id: randomUUID(),
          command: 'explore',
          side: 'after',
          after: absoluteRevision(revision),
          reset,
          allowRemote,
          recording,
        },
        // One run's reset would take the data from under another.
        selection: reset ? { ...selection, workers: '1' } : selection,
        repeat: 1,
        shard,
        narrowing: { firstProject: !selection.projects },
        // A project's reporters would take thousands of runs, many of them failures, for its test results.
        args: ['--reporter=null', '--trace=off', '--global-timeout=0'],
        signal,
        onOutput: (text, stream) => progress.write(text, stream),
        onPool: (pool) => {
          this.workers = (this.pool = pool).workers;
          resolve(pool);
        },
        onRun: (_, number, record) => this.answers.get(number)?.(record),
      }).then(({ plan, errors }) => {
        if (errors.length === 0 && (this.closed || plan.specs.length === 0)) return resolve({ plan });
        throw new CallFailed(
          `Playwright failed outside the tests.\n${errors.join('\n') || 'It ran none of them.'}`,
          EXIT.wrongCall,
        );
      });
      this.ended.catch(reject);
    });
  }

  remembers(order: Order): boolean {
    return this.memory.has(order);
  }

  async run(order: Order): Promise<Seen> {
    const repeat = this.repeats.get(order.spec.id) ?? 0;
    this.repeats.set(order.spec.id, repeat + 1);
    const seen = this.memory.take(order) ?? (await this.make(order, repeat));
    if (seen.result.outcome !== 'skipped') this.runs++;
    this.revision ??= seen.revision;
    return seen;
  }

  /** Waits for the runs that are under way, and for the project's teardown. */
  async close(): Promise<void> {
    this.closed = true;
    this.pool?.close();
    await this.ended.finally(() => rmSync(this.trials, { recursive: true, force: true }));
  }

  private async make(order: Order, repeat: number): Promise<Seen> {
    const { spec, trial } = order;
    const number = this.answers.size;
    const files = new TrialFiles(join(this.trials, String(number)));
    files.write('trial', { ...trial, repeat });
    const answered = new Promise<RunRecord>((resolve) => this.answers.set(number, resolve));
    this.pool!.order(spec, number, files.stem);
    const record = await Promise.race([answered, this.ended as Promise<never>]);
    // Playwright's end answers every order, with nothing that is worth remembering.
    if (record.reason?.startsWith('It never ran.')) await this.ended;
    this.fresh++;

    // A finding is shown by the runs that confirmed it.
    const shown = trial.pauseMs === undefined ? record : { ...record, timeline: [], durationMs: 0, shots: [] };
    const { result } = storeRun(this.memory.dir, `runs/${randomUUID().slice(0, 8)}`, shown);
    const seen: Seen = { result, revision: record.revision, viewport: record.viewport, notes: files.read('notes') };
    this.memory.add(order, seen);
    if (process.env.HOLDFRAME_OBSERVATIONS) keepForDebugging(process.env.HOLDFRAME_OBSERVATIONS, number, order, seen);
    return seen;
  }
}

function keepForDebugging(dir: string, number: number, { spec, trial }: Order, seen: Seen): void {
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, `${number}.json`), JSON.stringify({ test: spec.titlePath.join(' › '), trial, ...seen }));
}
