import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { RunRecord } from '../../fixtures/record.js';
import type { Script } from '../../fixtures/schedule/schedule.js';
import { TrialFiles, type Notes } from '../../fixtures/schedule/trial.js';
import { absoluteRevision } from '../commands/options.js';
import { CallFailed } from '../exit.js';
import { storeRun } from '../output/store-run.js';
import type { Narrowing, Plan, Spec } from '../playwright/messages.js';
import { missingRun } from '../playwright/outcome.js';
import { runPlaywright } from '../playwright/run.js';
import type { RunResult } from '../results.js';
import type { Progress } from '../terminal/progress.js';
import type { ExploreCall } from './call.js';

export interface Order {
  spec: Spec;
  script: Script;
}

/** One run of a journey. The files that `result` names are in the runner's folder. */
export interface Observation {
  result: RunResult;
  revision: RunRecord['revision'];
  /** A run that broke in its set-up has none. */
  notes?: Notes;
}

/** Runs journeys under scripts. One start of Playwright takes a whole batch: each script is one repeat of its spec. */
export class BatchRunner {
  /** Every run so far. */
  runs = 0;
  private readonly id = randomUUID();

  constructor(
    readonly dir: string,
    private readonly call: ExploreCall,
    private readonly progress: Pick<Progress, 'write'>,
    private readonly signal: AbortSignal,
  ) {}

  /** Finds the journeys, and runs each a number of times with no fault. */
  async survey(repeat: number, onRun: () => void): Promise<{ plan: Plan; seen: Map<string, Observation[]> }> {
    const seen = new Map<string, Observation[]>();
    const narrowing = { firstProject: !this.call.selection.projects };
    const plan = await this.start(this.folder(), repeat, narrowing, (spec, _, observation) => {
      seen.set(spec.id, [...(seen.get(spec.id) ?? []), observation]);
      onRun();
    });
    return { plan, seen };
  }

  /** Returns what was seen, in the order of `orders`. `onRun` hears of each as it ends. */
  async run(orders: Order[], onRun?: (index: number, observation: Observation) => void): Promise<Observation[]> {
    if (orders.length === 0) return [];
    const trials = this.folder();
    const repeats: Record<string, number> = {};
    const slots = orders.map(({ spec, script }) => {
      const repeat = repeats[spec.id] ?? 0;
      repeats[spec.id] = repeat + 1;
      new TrialFiles(trials, spec.key, repeat).write('script', script);
      return `${spec.id} ${repeat}`;
    });
    const gone = missingRun('The journey is gone. Its title must not depend on the time or on chance.');
    const seen = orders.map((): Observation => ({ result: storeRun(this.dir, '', gone).result, revision: undefined }));
    await this.start(trials, Math.max(...Object.values(repeats)), { repeats }, (spec, repeat, observation) => {
      const index = slots.indexOf(`${spec.id} ${repeat}`);
      seen[index] = observation;
      onRun?.(index, observation);
    });
    return seen;
  }

  private folder(): string {
    return mkdtempSync(join(this.dir, 'trials-'));
  }

  private async start(
    trials: string,
    repeat: number,
    narrowing: Narrowing,
    onRun: (spec: Spec, repeat: number, observation: Observation) => void,
  ): Promise<Plan> {
    const { call, id, signal } = this;
    const { plan, errors } = await runPlaywright({
      invocation: { id, command: 'explore', side: 'after', after: absoluteRevision(call.revision), trials },
      selection: call.selection,
      repeat,
      narrowing,
      signal,
      onOutput: (text, stream) => this.progress.write(text, stream),
      onRun: (spec, index, record) => {
        if (record.outcome !== 'skipped') this.runs++;
        const { result } = storeRun(this.dir, `runs/${randomUUID().slice(0, 8)}`, record);
        const notes = new TrialFiles(trials, spec.key, index).read('notes');
        onRun(spec, index, { result, revision: record.revision, notes });
      },
    });
    if (errors.length > 0) throw new CallFailed(`Playwright failed outside the journeys.\n${errors.join('\n')}`, 2);
    return plan;
  }
}
