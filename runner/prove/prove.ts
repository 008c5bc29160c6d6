import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { RunRecord } from '../../fixtures/record.js';
import { readSchedule } from '../../fixtures/schedule/read.js';
import type { Side } from '../../server/process/config.js';
import { digest } from '../../server/system/paths.js';
import { absoluteRevision } from '../commands/options.js';
import { CallFailed } from '../exit.js';
import { publish } from '../output/publish.js';
import type { Narrowing, Plan } from '../playwright/messages.js';
import { runPlaywright, type PlaywrightReport } from '../playwright/run.js';
import { SIDES } from '../report/specs.js';
import { duration, OUTCOMES, plural } from '../report/wording.js';
import type { Results } from '../results.js';
import { scrubberFor } from '../scrub.js';
import { Progress } from '../terminal/progress.js';
import { oneLine, paint } from '../terminal/text.js';
import { checkSomethingToProve, exitCodeOf } from './verdict.js';
import { commandOf, type ProveCall } from './call.js';
import { RunCollector } from './run-collector.js';

const REPLACED = 'Each run that never reached its scheduled point was made again, alone and with no recording.';

/** Runs the specs on both sides, writes the evidence, and returns the exit code. */
export async function prove(call: ProveCall, signal: AbortSignal): Promise<number> {
  const schedule = call.schedule === undefined ? undefined : readSchedule(call.schedule);
  const narrowing = schedule && { named: { test: schedule.test, file: schedule.file } };
  return exitCodeOf(await publish(call, signal, (dir) => new Proof(call, narrowing, dir, signal).collect()));
}

class Proof {
  private readonly id = randomUUID();
  private readonly progress = new Progress();
  private readonly collector: RunCollector;

  constructor(
    private readonly call: ProveCall,
    private readonly narrowing: Narrowing | undefined,
    dir: string,
    private readonly signal: AbortSignal,
  ) {
    this.collector = new RunCollector(dir);
  }

  async collect(): Promise<Results> {
    const { call, collector, progress } = this;
    try {
      const before = await this.runSide('before');
      // A shard sees only its own part of the specs, but the options of them all.
      const othersMayProve = (call.shard?.total ?? 1) > 1 && (call.before ?? before.plan.declaresBefore);
      const ranSpecs = before.plan.specs.length > 0 && before.errors.length === 0;
      if (ranSpecs && !othersMayProve) checkSomethingToProve(collector.runs('before'));
      const after = await this.runSide('after');

      const reports = { before, after };
      const errors = SIDES.flatMap((side) => reports[side].errors.map((error) => `${side}: ${error}`));
      const plan = [before.plan, after.plan].find(({ loaded }) => loaded);
      if (!plan) throw new CallFailed(`Playwright's global set-up failed, so no spec ran.\n${errors.join('\n')}`);
      progress.status('Writing the evidence');
      const command = commandOf(call, scrubberFor(plan));
      return {
        schema: 1,
        command,
        shard: call.shard && {
          ...call.shard,
          specs: plan.specs.length,
          selection: digest([plan.digest, call.repeat]),
        },
        errors: errors.length > 0 ? errors : undefined,
        scenarios: await collector.scenarios(call.repeat, reports),
      };
    } catch (error) {
      const scenarios = this.signal.aborted ? await collector.scenarios(call.repeat) : [];
      if (scenarios.length === 0) throw error;
      return { schema: 1, incomplete: true, scenarios };
    } finally {
      progress.stop();
    }
  }

  private async runSide(side: Side): Promise<PlaywrightReport> {
    const report = await this.runSpecs(side);
    const slowed = this.collector.slowedRuns(side);
    if (!this.call.schedule || slowed.size === 0) return report;
    this.progress.line(
      'Some runs never reached their scheduled point. Making those again, alone and with no recording.',
    );
    const { errors } = await this.runSpecs(side, slowed);
    return { ...report, errors: [...new Set([...report.errors, ...errors])] };
  }

  /** With `again`, its runs take the place of those repeats of those specs. */
  private runSpecs(side: Side, again?: Map<string, number[]>): Promise<PlaywrightReport> {
    const { call, progress } = this;
    const { shard, headed, pause } = call;
    const selection = again ? { ...call.selection, workers: '1' } : call.selection;
    const repeat = again ? Math.max(...[...again.values()].map(({ length }) => length)) : call.repeat;
    const revisions = { before: absoluteRevision(call.before), after: absoluteRevision(call.after) };
    let plan: Plan;
    let done = 0;
    const count = (): string => `${done}/${plan.specs.length * repeat}`;
    progress.status(`${side}: starting`);
    return runPlaywright({
      invocation: {
        id: this.id,
        command: 'prove',
        side,
        ...revisions,
        pause,
        recording: again ? false : call.recording,
        reset: call.reset,
        schedule: call.schedule && resolve(call.schedule),
      },
      narrowing: this.narrowing,
      selection,
      repeat,
      shard,
      headed,
      signal: this.signal,
      onOutput: (text, stream) => progress.write(text, stream),
      onPlan: (planned) => {
        plan = planned;
        if (plan.specs.length === 0) return;
        progress.line(`Running ${side}: ${plural(plan.specs.length, 'scenario')}, ${plural(repeat, 'run')} each`);
        progress.status(`${side}: ${count()} runs`);
      },
      onRun: (spec, index, record) => {
        done++;
        const place = again ? again.get(spec.id)?.[index] : index;
        if (place === undefined) return;
        const noted = again ? { ...record, notes: [...(record.notes ?? []), REPLACED] } : record;
        const { project, titlePath } = this.collector.add(side, plan, spec, place, noted);
        const name = oneLine([project, ...titlePath].filter(Boolean).join(' › '));
        progress.line(`  ${side} ${count()}  ${outcomeOf(record)}  ${name}${detailOf(record)}`);
        progress.status(`${side}: ${count()} runs`);
      },
    });
  }
}

function outcomeOf({ outcome }: RunRecord): string {
  return paint(OUTCOMES[outcome].tone, outcome.padEnd('check-failed'.length));
}

function detailOf({ outcome, reason, durationMs }: RunRecord): string {
  if (outcome === 'broken' || outcome === 'skipped') return `: ${oneLine(reason?.split('\n')[0] ?? '')}`;
  return paint('quiet', ` (${duration(durationMs)})`);
}
