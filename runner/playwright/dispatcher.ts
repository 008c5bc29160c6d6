// Playwright runs a list that is fixed at its start, with a new worker for each repeat. A search chooses each run from
// the last, so it takes over the private queue of Playwright's dispatcher. Everything else stays Playwright's work.
import type { FullConfig, TestCase } from '@playwright/test/reporter';
import { FIRST_ANNOTATION, TRIAL_ANNOTATION } from '../../fixtures/schedule/trial.js';
import type { Command, Ready, Spec } from './messages.js';

interface Job {
  tests: TestCase[];
}

interface Dispatcher {
  _queue: Job[];
  _workerSlots: unknown[];
  run(jobs: Job[], env: unknown): Promise<void>;
  _scheduleJob(): unknown;
  _checkFinished(): void;
  _isWorkerRedundant(): boolean;
  _isStopped: boolean;
}

interface Suite {
  parent?: Suite;
  _parallelMode: string;
  _fullProject?: { respectGitIgnore: boolean };
  allTests(): TestCase[];
}

/** Call it from `preprocess`. The copy of a test that each order makes is added to `specs`. */
export function takeOrders(specs: Map<TestCase, Spec>, config: FullConfig, onReady: (ready: Ready) => void): void {
  const jobs = new Map<TestCase, Job>();
  onNewDispatcher((dispatcher) => {
    const run = dispatcher.run.bind(dispatcher);
    dispatcher.run = async (planned, env) => {
      const ours = planned.filter(({ tests }) => tests.some((test) => specs.has(test)));
      for (const job of ours) for (const test of job.tests) jobs.set(test, job);
      const others = planned.filter((job) => !ours.includes(job));
      // Projects that depend on others come in a later phase, with a dispatcher of their own.
      const projectOf = (test: TestCase): unknown => test.parent.project();
      const seen = new Set([...jobs.keys()].map(projectOf));
      const isLast = ours.length > 0 && [...specs.keys()].every((test) => seen.has(projectOf(test)));
      if (!isLast) return run(others, env);
      const serving = serve(dispatcher, jobs, specs);
      const running = run(others, env);
      const first = [...jobs.keys()][0]!;
      const workers = Math.min(config.workers, first.parent.project()!.workers ?? Infinity);
      const respectsGitIgnore = suitesOf(first).find(({ _fullProject }) => _fullProject)!._fullProject!
        .respectGitIgnore;
      onReady({ workers, testDirs: config.projects.map(({ testDir: dir }) => ({ dir, respectsGitIgnore })) });
      await running.finally(serving);
    };
  });
}

/** Returns the way to stop listening. */
function serve(dispatcher: Dispatcher, jobs: Map<TestCase, Job>, specs: Map<TestCase, Spec>): () => void {
  const tests = new Map([...jobs.keys()].map((test) => [specs.get(test)!.id, test]));
  const checkFinished = dispatcher._checkFinished.bind(dispatcher);
  let closed = false;
  dispatcher._isWorkerRedundant = () => false;
  dispatcher._checkFinished = () => (closed || dispatcher._isStopped ? checkFinished() : undefined);

  const listen = (command: Command): void => {
    if (command.holdframe === 'close') {
      closed = true;
      return checkFinished();
    }
    if (command.holdframe !== 'order') return;
    const test = tests.get(command.id)!;
    const copies = [...aheadOf(test), test].map((original, index) => {
      const ordered = original === test;
      const _planAnnotations = [
        ...(original as unknown as { _planAnnotations: object[] })._planAnnotations,
        ...(index === 0 ? [{ type: FIRST_ANNOTATION }] : []),
        ...(ordered ? [{ type: TRIAL_ANNOTATION, description: command.stem }] : []),
      ];
      const own = {
        results: [],
        retries: 0,
        _retries: [],
        repeatEachIndex: ordered ? command.repeat : -1,
        _planAnnotations,
      };
      const copy = Object.assign(Object.create(original) as TestCase, own);
      specs.set(copy, specs.get(test)!);
      return copy;
    });
    dispatcher._queue.push({ ...jobs.get(test)!, tests: copies });
    dispatcher._scheduleJob();
  };
  process.on('message', listen);
  return () => process.off('message', listen);
}

/** The tests ahead of it in a serial group, without which it cannot run. */
export function aheadOf(test: TestCase): TestCase[] {
  const serial =
    suitesOf(test)
      .findLast(({ _parallelMode }) => _parallelMode === 'serial')
      ?.allTests() ?? [];
  return serial.slice(0, Math.max(0, serial.indexOf(test)));
}

export function isSerial(test: TestCase): boolean {
  return suitesOf(test).some(({ _parallelMode }) => _parallelMode === 'serial');
}

function suitesOf(test: TestCase): Suite[] {
  const upFrom = (suite?: Suite): Suite[] => (suite ? [suite, ...upFrom(suite.parent)] : []);
  return upFrom(test.parent as unknown as Suite);
}

/** Playwright exports neither the class nor an instance, so one is caught as its constructor sets a field. */
function onNewDispatcher(adopt: (dispatcher: Dispatcher) => void): void {
  Object.defineProperty(Object.prototype, '_workerSlots', {
    configurable: true,
    set(this: Dispatcher, value: unknown) {
      Object.defineProperty(this, '_workerSlots', { value, writable: true, enumerable: true });
      adopt(this);
    },
  });
}
