// An app as its traces show it, for searches that need no browser.
import { setImmediate } from 'node:timers/promises';
import { MILD_FAULTS, type Step } from '../../core/faults/index.js';
import { ORACLES } from '../../core/properties/violation.js';
import type { Trial } from '../../fixtures/play/trial.js';
import type { Spec } from '../../runner/playwright/messages.js';
import type { Seen } from '../../runner/playwright/pool.js';
import { Search } from '../../runner/search/search.js';
import type { Settings } from '../../runner/search/settings.js';
import { Run } from '../core/runs.js';

/** What a delay of an answer leads to. */
export type Effect =
  | 'loses a row'
  | 'pays twice'
  | 'loses a row and pays twice'
  | 'cannot be borne'
  | 'spares the later answers';

export interface App {
  /** For each click of a test, the addresses that it asks for. */
  clicks: string[][];
  effects?: Record<string, Effect>;
  /** Anything else that a run shows or notes, by its number. */
  tip?(run: number): string;
  remoteWrites?: string[];
  restartable?: string[];
  /** So many runs fail, while the server takes its time over a page. */
  coldRuns?: number;
  /** This run fails by chance. */
  unluckyRun?: number;
}

function runOf(app: App, name: string, { steps, claim }: Trial, number: number): Seen {
  const tip = { kind: 'text' as const, place: 'body>aside', text: app.tip?.(number) ?? 'Welcome' };
  const run = new Run(tip);
  const rows: string[] = [];
  const isCold = number <= (app.coldRuns ?? 0);
  if (isCold) run.ask('GET', '/page', { endMs: 60_000 });
  let [spoilt, isWrong, isSpared]: [{ atMs: number; held: boolean }?, boolean?, boolean?] = [];
  for (const [index, urls] of app.clicks.entries()) {
    const isHeld = ({ afterAction, kind, at }: Step) =>
      !isSpared && afterAction === index + 2 && kind === 'response' && urls.includes(at.url);
    run.act('click', { key: `${name} ${index}` });
    for (const url of urls) run.ask(url === '/pay' ? 'POST' : 'GET', url, { endMs: run.trace.at(-1)!.atMs + 3000 });
    const effects = steps
      .flatMap((step, at) => (isHeld(step) ? (run.fault({}, at), app.effects?.[step.at.url] ?? []) : []))
      .join();
    if (effects.includes('borne')) {
      spoilt = { atMs: run.trace.at(-1)!.atMs, held: true };
      break;
    }
    if (effects.includes('twice')) run.ask('POST', '/pay');
    if (!effects.includes('loses')) rows.push(`Row ${'abcdefgh'[index]}`);
    isSpared ||= effects.includes('spares');
    isWrong ||= effects !== '' && !isSpared;
    run.show(tip, ...rows);
  }
  const outcome =
    spoilt || isCold || number === app.unluckyRun ? 'broken' : claim && isWrong ? 'check-failed' : 'passed';
  const known = {
    longPolls: [],
    longestWaitMs: 0,
    idleTimers: [],
    mindsHiding: false,
    restartable: app.restartable ?? [],
  };
  return {
    record: { outcome, checks: [], shots: [], warnings: [], durationMs: 0, timeline: [] },
    notes: {
      ...known,
      trace: spoilt ? run.trace : run.end(),
      missed: [],
      spoilt,
      remoteWrites: app.remoteWrites ?? [],
    },
  };
}

export async function search(apps: Record<string, App>, given: Partial<Settings> = {}, settled = new Set<string>()) {
  const trials: (Trial & { test: string; beside: string[] })[] = [];
  const tests = Object.keys(apps).map((title) => ({
    title,
    spec: {
      id: title,
      titlePath: [title],
      file: 'a.spec.ts',
      project: '',
      plain: true,
      browserName: 'chromium',
    } as Spec,
  }));
  const settings: Settings = {
    faults: MILD_FAULTS.slice(0, 1),
    oracles: ORACLES,
    depth: 1,
    seed: 1,
    quietMs: 500,
    accepted: {},
    budget: Infinity,
    deadlineMs: Infinity,
    thorough: false,
    recording: false,
    ...given,
  };
  const running: string[] = [];
  const run = async ({ id }: Spec, trial: Trial) => {
    const seen = runOf(apps[id]!, id, trial, trials.push({ ...trial, test: id, beside: [...running] }));
    running.push(id);
    await setImmediate();
    running.splice(running.indexOf(id), 1);
    return seen;
  };
  const made = new Search(tests, settings, { workers: 2, run }, { settled, cases: [], noisy: {} });
  await made.run();
  return Object.assign(made, { trials, found: made.cases.found });
}
