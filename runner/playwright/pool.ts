import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TrialFiles, type Notes, type Trial } from '../../fixtures/play/trial.js';
import type { RunRecord } from '../../fixtures/record.js';
import { scratchDir } from '../../server/system/paths.js';
import { Turns } from '../../server/system/turns.js';
import { CallFailed, EXIT } from '../exit.js';
import type { Plan, Spec } from './messages.js';
import { NEVER_RAN } from './outcome.js';
import { runPlaywright, type Orders, type PlaywrightCall, type PlaywrightReport } from './run.js';

/** One run. The files that its record names last until Playwright is next started. */
export interface Seen {
  record: RunRecord;
  /** A run that broke in its set-up has none. */
  notes?: Notes;
}

/** All that a search or a proof knows of browsers. */
export interface Runner {
  /** How many runs can be under way at once. */
  workers: number;
  run(spec: Spec, trial: Trial): Promise<Seen>;
}

/** One Playwright whose workers and browsers stay alive, and run one spec for each order. */
export class Pool implements Runner {
  workers = 1;
  runs = 0;
  revision?: RunRecord['revision'];
  private orders?: Orders;
  /** Rejects if Playwright ends before it is told to. */
  private ended?: Promise<PlaywrightReport>;
  private closed = false;
  private side = '';
  private readonly answers: ((record: RunRecord) => void)[] = [];
  private readonly repeats = new Map<string, number>();
  /** The specs whose app holdframe has not started. */
  private readonly sharing = new Set<string>();
  private readonly turns = new Turns<string>();
  private readonly trials = mkdtempSync(join(scratchDir('trials'), 'call-'));

  /** Resolves once the project is set up. With no spec to run, there are no `testDirs`. */
  start(call: Omit<PlaywrightCall, 'repeat' | 'onRun'>): Promise<Partial<Orders> & { plan: Plan }> {
    this.side = call.invocation.side;
    return new Promise((resolve, reject) => {
      this.ended = runPlaywright({
        ...call,
        invocation: { ...call.invocation, pooled: true },
        repeat: 1,
        unreported: true,
        onPool: (orders) => {
          this.workers = (this.orders = orders).workers;
          resolve(orders);
        },
        onRun: (_, number, record) => this.answers[number]?.(record),
      }).then((report) => {
        const { plan, errors } = report;
        resolve({ plan });
        if (this.closed || !this.orders) return report;
        throw failedOutside(errors);
      });
      this.ended.catch(reject);
    });
  }

  /** Two runs of one test would meet each other's data in an app that all workers share. */
  run(spec: Spec, trial: Trial): Promise<Seen> {
    const order = (): Promise<Seen> => this.order(spec, trial);
    return this.sharing.has(spec.id) ? this.turns.take(spec.id, order) : order();
  }

  private async order(spec: Spec, trial: Trial): Promise<Seen> {
    const repeat = this.repeats.get(spec.id) ?? 0;
    this.repeats.set(spec.id, repeat + 1);
    const number = this.answers.length;
    const files = new TrialFiles(join(this.trials, String(number)));
    files.write('trial', { ...trial, repeat });
    const answered = new Promise<RunRecord>((resolve) => this.answers.push(resolve));
    this.orders!.order(spec, number, files.stem);
    const record = await Promise.race([answered, this.ended as Promise<never>]);
    // Playwright's end answers every order, with nothing that is worth keeping.
    if (record.reason?.startsWith(NEVER_RAN)) await this.ended;
    if (record.outcome !== 'skipped') this.runs++;
    this.revision ??= record.revision;
    const seen = { record, notes: files.read('notes') };
    files.remove();
    if (seen.notes?.restartable.includes('app') === false) this.sharing.add(spec.id);
    if (process.env.HOLDFRAME_TRACES) keep(process.env.HOLDFRAME_TRACES, this.side, spec, trial, seen);
    return seen;
  }

  /** Waits for the runs that are under way, and for the project's teardown. */
  async close(): Promise<PlaywrightReport | undefined> {
    this.closed = true;
    this.orders?.close();
    return Promise.resolve(this.ended).finally(() => rmSync(this.trials, { recursive: true, force: true }));
  }
}

export function failedOutside(errors: string[]): CallFailed {
  return new CallFailed(
    `Playwright failed outside the tests.\n${errors.join('\n') || 'It ran none of them.'}`,
    EXIT.wrongCall,
  );
}

let kept = 0;

/** For work on the judge. Nothing in it is scrubbed. */
function keep(dir: string, side: string, { titlePath }: Spec, trial: Trial, { record, notes }: Seen): void {
  mkdirSync(dir, { recursive: true });
  const { outcome, reason, durationMs } = record;
  const run = {
    side,
    test: titlePath.join(' › '),
    trial: { ...trial, calm: trial.calm?.length },
    outcome,
    reason,
    durationMs,
    notes,
  };
  writeFileSync(join(dir, `${++kept}.json`), JSON.stringify(run));
}
