// Runs inside Playwright's main process, beside the user's own reporters, and talks to run.ts over IPC.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FullConfig, Reporter, Suite, TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { checkOptionNames } from '../../fixtures/config/check.js';
import { namesApp, takenServers } from '../../fixtures/config/web-servers.js';
import { fixturesOf, usesOf, writtenConfig } from '../../fixtures/playwright/declared.js';
import { teardownErrorOf, textOf } from '../../fixtures/playwright/messages.js';
import { hearSecrets } from '../../fixtures/playwright/worker-channel.js';
import { configDirOf } from '../../fixtures/project.js';
import { RECORD_ATTACHMENT, type RunRecord } from '../../fixtures/record.js';
import { messageOf } from '../../server/model/errors.js';
import { digest } from '../../server/system/paths.js';
import { missingBrowser } from './browsers.js';
import { aheadOf, isSerial, takeOrders } from '../../fixtures/playwright/dispatcher.js';
import { REPORTER_ENV, type Ending, type Message, type Plan, type ReporterSettings, type Spec } from './messages.js';
import { NOT_HOLDFRAME } from './outcome.js';
import { declared, judgedTests, narrow, patternsIn, shardOf, specOf } from './specs.js';
import { defaultWorkers } from './workers.js';

type Preprocess = Parameters<NonNullable<Reporter['preprocess']>>[0];

export default class HoldframeReporter implements Reporter {
  private readonly settings = JSON.parse(process.env[REPORTER_ENV]!) as ReporterSettings;
  private specs = new Map<TestCase, Spec>();
  private selection: Omit<Plan, 'configDir' | 'specs'> = {
    loaded: false,
    selected: 0,
    digest: '',
    declaresBefore: false,
    redact: [],
  };
  private muted = false;

  constructor() {
    // A Playwright that a spec or the app starts must not report to us.
    delete process.env.PW_TEST_REPORTER;
    delete process.env[REPORTER_ENV];
    hearSecrets((learnt) => void send({ holdframe: 'secrets', ...learnt }));
    // The command line was killed.
    process.on('disconnect', () => process.kill(process.pid, 'SIGINT'));
  }

  printsToStdio(): boolean {
    return true;
  }

  async preprocess({ config, suite, testRun }: Preprocess): Promise<void> {
    await this.checkOptions(suite.allTests());
    const configDir = configDirOf(config);
    const selected = new Map(judgedTests(suite).map((test) => [test, specOf(test, config, configDir)]));
    const { narrowing, skipPlain } = this.settings;
    const whySkipped = (test: TestCase): string | undefined =>
      skipPlain && selected.get(test)!.plain ? NOT_HOLDFRAME : missingBrowser(test);
    const tests = narrow(selected, narrowing).filter((test) => !(selected.get(test)!.addedWidth && whySkipped(test)));
    this.specs = new Map(tests.map((test) => [test, selected.get(test)!]));
    const needed = new Set(narrowing?.named ? tests.flatMap(aheadOf) : []);
    for (const test of selected.keys()) {
      if (needed.has(test)) continue;
      if (!this.specs.has(test)) testRun.exclude(test);
      else if (whySkipped(test)) testRun.skip(test, whySkipped(test));
    }
    const firsts = tests.filter((test) => test.repeatEachIndex === 0);
    const written = await writtenConfig(config);
    // Those that Playwright still runs itself, beside `use.app`.
    const servers = config.projects.some(takenServers)
      ? []
      : [written, ...(written.projects ?? [])].flatMap(({ webServer }) => webServer ?? []);
    const revisions = firsts.map((test) => [this.specs.get(test)!.id, declared(test, 'revisions')]);
    const root = JSON.stringify(configDir).slice(1, -1);
    this.selection = {
      loaded: true,
      selected: firsts.length,
      digest: digest(revisions.map((entry) => JSON.stringify(entry).replaceAll(root, '.')).sort()),
      needsStart: !firsts.some(hasOwnApp),
      declaresBefore: firsts.some((test) => declared(test, 'revisions').some(({ before }) => before !== undefined)),
      redact: [...new Set(firsts.flatMap((test) => this.specs.get(test)!.redact))],
      webServer: servers.length > 0 ? { reused: servers.some((server) => server.reuseExistingServer) } : undefined,
    };

    if (!this.settings.workersSet && written.workers === undefined) config.workers = defaultWorkers(firsts);
    if (this.settings.shard ?? config.shard) testRun.skipSharding();
    if (this.settings.shard) {
      // `mode` is newer than the oldest Playwright that we support.
      const isParallel = (test: TestCase): boolean =>
        this.settings.pooled ? !isSerial(test) : testRun.mode?.(test.parent) === 'parallel';
      const specs = firsts.map((test) => ({ ...this.specs.get(test)!, parallel: isParallel(test) }));
      const mine = shardOf(
        specs,
        this.settings.shard,
        (await import('./costs.js')).readCosts(this.settings.shard.costs),
      );
      for (const [test, { id }] of this.specs) if (!mine.has(id)) testRun.exclude(test);
    }
    if (this.settings.pooled) takeOrders(this.specs, config, (ready) => void send({ holdframe: 'ready', ...ready }));
    if (config.reporter.every(isReplacedOrSilent)) this.mute();
  }

  onBegin(config: FullConfig, suite: Suite): void {
    const tests = suite.allTests().filter((test) => test.repeatEachIndex === 0);
    const specs = tests.flatMap((test) => this.specs.get(test) ?? []);
    // Playwright's scratch files would otherwise count as uncommitted changes of the working tree.
    for (const dir of new Set(suite.suites.map((project) => project.project()!.outputDir))) ignoreInGit(dir);
    const redact = [
      ...this.selection.redact,
      ...config.projects.flatMap(({ use }) => patternsIn((use as { redact?: unknown }).redact)),
    ];
    void send({ holdframe: 'plan', plan: { ...this.selection, redact, configDir: configDirOf(config), specs } });
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    const spec = this.specs.get(test);
    if (spec) {
      // `describe.configure({ retries })` outranks --retries, and a second try must not hide the first.
      if (result.retry > 0) return;
      void send({ holdframe: 'run', id: spec.id, repeat: test.repeatEachIndex, ending: endingOf(test, result) });
    } else if (test.outcome() === 'unexpected' && result.retry === test.retries) {
      const ending = endingOf(test, result);
      // A sign-in is the first to meet a flag that names no revision.
      if (ending.record?.wrongCall) void send({ holdframe: 'run', id: '', repeat: 0, ending });
      const where = `"${test.title}" of the project ${test.parent.project()!.name}`;
      void send({ holdframe: 'error', message: `${where} failed: ${result.errors.map(textOf).join('\n')}` });
    }
  }

  onError(error: TestError): void {
    const where = error.location ? `\n    at ${error.location.file}:${error.location.line}` : '';
    void send({ holdframe: 'error', message: textOf(error) + where });
  }

  onStdOut(chunk: string | Buffer): void {
    if (this.muted) void send({ holdframe: 'output', text: chunk.toString() });
  }

  async onExit(): Promise<void> {
    await send({ holdframe: 'end' });
  }

  /** Playwright's terminal reporters would call each reproduction a failure, between the lines of our progress. */
  private mute(): void {
    this.muted = true;
    process.stdout.write = (...args: unknown[]): boolean => {
      const done = args.at(-1);
      if (typeof done === 'function') done();
      return true;
    };
  }

  /** Only here is it known which names are the project's own options. */
  private async checkOptions(tests: TestCase[]): Promise<void> {
    const own = new Set(tests.flatMap(fixturesOf));
    try {
      for (const use of new Set(tests.flatMap(usesOf))) checkOptionNames(use, own);
    } catch (error) {
      this.mute();
      await send({ holdframe: 'refused', message: messageOf(error) });
      throw error;
    }
  }
}

function hasOwnApp(test: TestCase): boolean {
  return takenServers(test.parent.project()!) !== undefined || usesOf(test).some(namesApp);
}

function send(message: Message): Promise<void> {
  // An error means that the command line is gone, and 'disconnect' deals with that.
  return new Promise((resolve) => process.send!(message, () => resolve()));
}

function isReplacedOrSilent([name, options]: FullConfig['reporter'][number]): boolean {
  if (name === 'json' || name === 'junit') return Boolean((options as { outputFile?: string })?.outputFile);
  return ['list', 'line', 'dot', 'failures', 'null', 'html', 'blob'].includes(name);
}

function ignoreInGit(dir: string): void {
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, '.gitignore'), '*\n');
}

function endingOf(test: TestCase, result: TestResult): Ending {
  const body = result.attachments.findLast(({ name }) => name === RECORD_ATTACHMENT)?.body;
  return {
    status: result.status,
    expectedStatus: test.expectedStatus,
    errors: result.errors.map(textOf),
    teardownError: teardownErrorOf(result),
    annotations: test.annotations.map(({ type, description }) => ({ type, description })),
    record: body && (JSON.parse(body.toString()) as RunRecord),
  };
}
