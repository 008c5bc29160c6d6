import { fileURLToPath } from 'node:url';
import { projectCommand } from '../../fixtures/package-manager.js';
import { INVOCATION_ENV, type Invocation } from '../../fixtures/invocation.js';
import { isForbiddenOnly } from '../../fixtures/playwright/messages.js';
import type { Learnt } from '../../fixtures/playwright/worker-channel.js';
import type { RunRecord } from '../../fixtures/record.js';
import { HoldframeError } from '../../server/model/errors.js';
import { CallFailed } from '../exit.js';
import { known, learnProject, scrub } from '../door.js';
import { REPORTER_ENV, type Message, type Plan, type ReporterSettings, type Selection } from './messages.js';
import type { Command, Ready } from '../../fixtures/playwright/dispatcher.js';
import type { Narrowing, Shard, Spec } from './messages.js';
import { crossCheck, missingRun, NEVER_RAN } from './outcome.js';
import { launch } from './process.js';

/** The way to a Playwright that waits for orders. */
export interface Orders extends Ready {
  plan: Plan;
  /** The run comes to `onRun` under this `repeat`. */
  order(spec: Spec, repeat: number, stem: string): void;
  /** Lets it end. */
  close(): void;
}

export interface PlaywrightCall {
  invocation: Invocation;
  selection: Selection;
  repeat: number;
  shard?: Shard;
  narrowing?: Narrowing;
  headed?: boolean;
  /** Keeps the runs from the project's reporters, which would take them for its test results. */
  unreported?: boolean;
  /** Aborting it stops Playwright. The call then rejects with its reason, once every process has ended. */
  signal: AbortSignal;
  onPlan?(plan: Plan): void;
  /** With this, no spec runs unless it is ordered. */
  onPool?(orders: Orders): void;
  /** Called exactly once for each repeat of each planned spec. Copy its images now: the next call deletes them. */
  onRun(spec: Spec, repeat: number, record: RunRecord): void;
  /** What specs, `globalSetup` and the user's reporters print. */
  onOutput(text: string, stream: 'stdout' | 'stderr'): void;
}

export interface PlaywrightReport {
  plan: Plan;
  /** Failures outside any spec, scrubbed: in `globalSetup`, a dependency project, a worker's teardown. */
  errors: string[];
}

/** Runs Playwright once and streams back each run's record, cross-checked. A wrong call throws HoldframeError. */
export async function runPlaywright(call: PlaywrightCall): Promise<PlaywrightReport> {
  call.signal.throwIfAborted();
  const stopper = new AbortController();
  const signal = AbortSignal.any([call.signal, stopper.signal]);
  const listener = new Listener(call);
  const { shard, narrowing } = call;
  const { start: command } = call.selection;
  const invocation: Invocation = { ...call.invocation, start: command ? { command, cwd: process.cwd() } : undefined };
  const skipPlain = invocation.command === 'prove' && !call.onPool;
  const settings: ReporterSettings = {
    shard,
    narrowing,
    workersSet: workersOf(call) !== undefined,
    skipPlain,
    pooled: call.onPool !== undefined,
  };
  const exit = await launch({
    config: call.selection.config,
    args: argumentsOf(call),
    env: {
      [INVOCATION_ENV]: JSON.stringify(invocation),
      [REPORTER_ENV]: JSON.stringify(settings),
      // Unlike --reporter, this keeps the reporters of the config.
      PW_TEST_REPORTER: fileURLToPath(new URL('reporter.js', import.meta.url)),
      PLAYWRIGHT_HTML_OPEN: 'never',
    },
    signal,
    onLine: (line, stream) => call.onOutput(`${line}\n`, stream),
    onMessage: (message, reply) => {
      try {
        // Also after an interrupt, since what has finished is still written.
        if (message.holdframe === 'secrets') learn(message);
        else if (!signal.aborted) listener.receive(message, reply);
      } catch (error) {
        stopper.abort(error);
      }
    },
  });
  signal.throwIfAborted();
  return listener.finish(exit);
}

function learn({ values, redact }: Learnt): void {
  known.learn({ values, redact: redact?.map((one) => (typeof one === 'string' ? one : new RegExp(...one))) });
}

function workersOf({ headed, invocation, selection }: PlaywrightCall): string | undefined {
  // One run's reset would take the data from under another.
  return headed || invocation.reset ? '1' : selection.workers;
}

function argumentsOf(call: PlaywrightCall): string[] {
  const { filters, config, grep, projects = [] } = call.selection;
  const values = { config, grep, workers: workersOf(call), 'repeat-each': call.repeat };
  return [
    ...filters,
    ...Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}=${value}`])),
    ...projects.map((project) => `--project=${project}`),
    // Failures are expected, and each has to be seen.
    '--retries=0',
    '--max-failures=0',
    // One shard of several may have none. Where all have none, `finish` says so.
    '--pass-with-no-tests',
    // A forgotten `.only` would pass for a proof of the whole suite.
    '--forbid-only',
    // The before side would fail on a missing snapshot and write it, and the after side pass on that.
    '--update-snapshots=none',
    ...(call.headed ? ['--headed'] : []),
    ...(call.invocation.pause ? ['--global-timeout=0'] : []),
    ...(call.unreported ? ['--reporter=null', '--trace=off', '--global-timeout=0'] : []),
  ];
}

/** Follows the reporter's messages, and accounts for every run that was planned. */
class Listener {
  private plan?: Plan;
  private readonly pending = new Map<string, { spec: Spec; repeat: number }>();
  private readonly errors: string[] = [];
  private ended = false;
  private anyFailed = false;

  constructor(private readonly call: PlaywrightCall) {}

  receive(message: Exclude<Message, { holdframe: 'secrets' }>, reply: (command: Command) => void): void {
    if (message.holdframe === 'refused') throw new HoldframeError(message.message);
    if (message.holdframe === 'plan') this.begin(message.plan);
    else if (message.holdframe === 'ready') this.call.onPool?.(this.pool(message, reply));
    else if (message.holdframe === 'error') this.errors.push(message.message);
    else if (message.holdframe === 'output') this.call.onOutput(message.text, 'stdout');
    else if (message.holdframe === 'end') this.ended = true;
    else {
      const { id, repeat, ending } = message;
      if (ending.record?.wrongCall) throw new HoldframeError(ending.record.wrongCall);
      const run = this.pending.get(`${id} ${repeat}`);
      if (!run) return;
      this.pending.delete(`${id} ${repeat}`);
      this.anyFailed ||= ending.status !== 'skipped' && ending.status !== ending.expectedStatus;
      this.call.onRun(run.spec, repeat, crossCheck(ending));
    }
  }

  finish(exit: number | string): PlaywrightReport {
    const { plan } = this;
    if (!plan) {
      const message = `Playwright ended (${exit}) before it ran anything. Its error is above.`;
      throw typeof exit === 'string' ? new CallFailed(message) : new HoldframeError(message);
    }
    if (plan.loaded && plan.specs.length === 0 && this.errors.length > 0) throw unloadable(this.errors);
    if (plan.loaded && plan.selected === 0) throw noSpec(this.call.narrowing?.named?.test);
    if (!this.ended) this.errors.push(`Playwright ended (${exit}) in the middle of its run.`);
    else if (exit !== 0 && !this.anyFailed && this.errors.length === 0) {
      this.errors.push(
        `Playwright ended with a failure (${exit}) that belongs to no spec. Did a reporter fail the run?`,
      );
    }
    const errors = [...new Set(this.errors.map(scrub))];
    const why = errors[0] ?? 'Playwright gave no reason.';
    for (const { spec, repeat } of this.pending.values())
      this.call.onRun(spec, repeat, missingRun(`${NEVER_RAN} ${why}`));
    return { plan, errors };
  }

  private pool(ready: Ready, reply: (command: Command) => void): Orders {
    const order: Orders['order'] = (spec, repeat, stem) => {
      this.pending.set(`${spec.id} ${repeat}`, { spec, repeat });
      reply({ holdframe: 'order', id: spec.id, repeat, stem });
    };
    return { ...ready, plan: this.plan!, order, close: () => reply({ holdframe: 'close' }) };
  }

  private begin(plan: Plan): void {
    this.plan = plan;
    learnProject(plan.configDir);
    known.learn({ redact: plan.redact });
    for (const spec of this.call.onPool ? [] : plan.specs) {
      for (let repeat = 0; repeat < (spec.addedWidth ? 1 : this.call.repeat); repeat++)
        this.pending.set(`${spec.id} ${repeat}`, { spec, repeat });
    }
    this.call.onPlan?.(plan);
  }
}

export class NoSpec extends HoldframeError {
  readonly code = 'no-spec';
}

function noSpec(scheduled: string | undefined): HoldframeError {
  return new NoSpec(
    scheduled === undefined
      ? 'No spec found. Filters are regular expressions on file paths, and --grep on titles. ' +
          `\`${projectCommand('playwright test --list')}\` shows what the config finds; ` +
          `\`${projectCommand('holdframe init')}\` writes a first spec.`
      : `No spec found: the schedule is for "${scheduled}", and no selected spec has that title. ` +
          'If it was renamed, change `test` in the schedule.',
  );
}

function unloadable(errors: string[]): HoldframeError {
  const remedy = errors.some(isForbiddenOnly) ? '\nRemove `.only`, and choose specs with a filter or --grep.' : '';
  return new HoldframeError(`The specs could not be loaded.\n${[...new Set(errors)].join('\n')}${remedy}`);
}
