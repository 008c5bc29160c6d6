import { randomUUID } from 'node:crypto';
import type { Schedule } from '../../core/stored/schedule.js';
import type { RunRecord } from '../../fixtures/record.js';
import { readSchedule } from '../../fixtures/play/read.js';
import type { Side } from '../../server/process/config.js';
import { digest } from '../../server/system/paths.js';
import { CallFailed } from '../exit.js';
import { publish } from '../output/publish.js';
import type { Spec } from '../playwright/messages.js';
import { Pool } from '../playwright/pool.js';
import { runPlaywright, type PlaywrightCall, type PlaywrightReport } from '../playwright/run.js';
import { SIDES } from '../report/specs.js';
import { chooseTests } from '../reproduce/earlier-tests.js';
import { WrittenProof } from '../reproduce/proof.js';
import { duration, OUTCOMES, plural } from '../report/wording.js';
import type { Results } from '../results.js';
import { Progress } from '../terminal/progress.js';
import { oneLine, paint } from '../terminal/text.js';
import { checkSomethingToProve, exitCodeOf } from './verdict.js';
import { absoluteRevision, commandOf, type ProveCall } from './call.js';
import { RunCollector } from './run-collector.js';
import { ScheduleProof } from './under-schedule.js';

/** Runs the specs on both sides, writes the evidence, and returns the exit code. */
export async function prove(call: ProveCall, signal: AbortSignal): Promise<number> {
  const schedule = call.schedule === undefined ? undefined : readSchedule(call.schedule);
  return exitCodeOf(await publish(call, signal, (dir) => new Proof(call, schedule, dir, signal).collect()));
}

class Proof {
  private readonly id = randomUUID();
  private readonly progress = new Progress();
  private readonly collector: RunCollector;
  private readonly proofs = new Map<string, ScheduleProof | WrittenProof>();
  private runs = { done: 0, planned: 0 };

  constructor(
    private readonly call: ProveCall,
    private readonly schedule: Schedule | undefined,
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
      const command = commandOf(call);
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
    const { call, progress, schedule, collector } = this;
    const { selection, shard, headed, pause, recording, reset, blockRemote, repeat } = call;
    const revisions = { before: absoluteRevision(call.before), after: absoluteRevision(call.after) };
    progress.status(`${side}: starting`);
    const playwright: Omit<PlaywrightCall, 'repeat' | 'onRun'> = {
      invocation: { id: this.id, command: 'prove', side, ...revisions, pause, recording, reset, blockRemote },
      narrowing: {
        named: schedule && { test: schedule.test, file: schedule.file },
        without: collector.uselessWidths(),
      },
      selection,
      shard,
      headed,
      signal: this.signal,
      onOutput: (text, stream) => progress.write(text, stream),
      onPlan: ({ specs }) => {
        this.runs = { done: 0, planned: specs.reduce((sum, { addedWidth }) => sum + (addedWidth ? 1 : repeat), 0) };
        if (specs.length > 0)
          progress.line(`Running ${side}: ${plural(specs.length, 'scenario')}, ${plural(this.runs.planned, 'run')}`);
      },
    };
    if (!schedule) return runPlaywright({ ...playwright, repeat, onRun: (...run) => this.add(side, ...run) });

    await chooseTests(schedule, side, call.before);
    const pool = new Pool();
    try {
      const { plan, testDirs } = await pool.start(playwright);
      const specs = testDirs ? plan.specs : [];
      const prove = async (spec: Spec, lead?: Pick<ScheduleProof, 'steps'>): Promise<boolean> => {
        const proof =
          this.proofs.get(spec.id) ?? new (schedule.asWritten ? WrittenProof : ScheduleProof)(schedule, spec, repeat);
        this.proofs.set(spec.id, proof);
        const records = await (spec.addedWidth ? proof.forShow(pool, lead ?? proof) : proof[side](pool));
        records.forEach((record, index) => this.add(side, spec, index, record));
        return records.every(({ outcome }) =>
          ['skipped', side === 'before' ? 'check-failed' : 'passed'].includes(outcome),
        );
      };
      const own = specs.filter(({ addedWidth }) => !addedWidth);
      let holds = true;
      for (const spec of own) holds = (await prove(spec)) && holds;
      // An added width is only evidence, of a proof that holds at the project's own.
      const added = holds ? specs.filter(({ addedWidth }) => addedWidth) : [];
      await Promise.all(added.map((spec) => prove(spec, own[0] && this.proofs.get(own[0].id))));
      return (await pool.close())!;
    } finally {
      // Whatever ended it has been thrown already.
      await pool.close().catch(() => {});
    }
  }

  private add(side: Side, spec: Spec, repeat: number, record: RunRecord): void {
    const { progress, runs } = this;
    const count = `${++runs.done}/${runs.planned}`;
    const { project, titlePath } = this.collector.add(side, spec, repeat, record);
    const name = oneLine([project, ...titlePath].filter(Boolean).join(' › '));
    progress.line(`  ${side} ${count}  ${outcomeOf(record)}  ${name}${detailOf(record)}`);
    progress.status(`${side}: ${count} runs`);
  }
}

function outcomeOf({ outcome }: RunRecord): string {
  return paint(OUTCOMES[outcome].tone, outcome.padEnd('check-failed'.length));
}

function detailOf({ outcome, reason, durationMs }: RunRecord): string {
  if (outcome === 'broken' || outcome === 'skipped') return `: ${oneLine(reason?.split('\n')[0] ?? '')}`;
  return paint('quiet', ` (${duration(durationMs)})`);
}
