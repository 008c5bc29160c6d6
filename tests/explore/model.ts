// A model of an app, for the search's own logic: these cases would take a thousand runs of a browser.
import type { Delivery } from '../../fixtures/schedule/point.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import type { Notes } from '../../fixtures/schedule/trial.js';
import type { Spec } from '../../runner/playwright/messages.js';
import type { Order, Seen } from '../../runner/search/runs.js';
import { Search } from '../../runner/search/search.js';
import type { Settings } from '../../runner/search/settings.js';
import { summarize } from '../../runner/search/summarize.js';

export function delivery(kind: Delivery['kind'], url: string, more: Partial<Delivery> = {}, name = {}): Delivery {
  return { kind, at: { method: 'GET', url, ...name }, count: 1, ofPage: true, phase: 0, ...more };
}

export const RESPONSES = ['/a', '/b', '/c', '/d'].map((url) => delivery('response', url));

export const on = (steps: Step[], url: string) => steps.some(({ at }) => at.url === url);

export const actions = (...names: string[]): Notes['actions'] =>
  names.map((name, atMs) => ({ kind: 'input', name, waited: true, atMs }));

export interface Model {
  /** A number is a failed watch, with how long its bad frame lasted. */
  fails?(steps: Step[], order: Order): boolean | number;
  traffic?(steps: Step[], order: Order): Delivery[];
  notes?(order: Order): Partial<Notes>;
  result?(order: Order): Partial<Seen['result']>;
  tests?: (Partial<Spec> & { id: string })[];
  workers?: number;
}

export async function search(model: Model, settings: Partial<Settings> = {}) {
  const orders: Order[] = [];
  const run = async (order: Order): Promise<Seen> => {
    const { steps } = order.trial;
    orders.push(order);
    const failure = model.fails?.(steps, order) ?? false;
    const badFrame = typeof failure === 'number' ? { atMs: 0, durationMs: failure, count: 0, text: '' } : undefined;
    const checks = [{ name: 'it holds', passed: !failure, badFrame }];
    const seen: Seen = {
      result: { outcome: failure ? 'check-failed' : 'passed', checks, shots: [], ...model.result?.(order) },
      notes: {
        pageErrors: [],
        polls: [],
        actions: [],
        missed: [],
        remoteWrites: [],
        secretLines: [],
        staged: steps.length,
        ranOut: false,
        pauseMs: 0,
        slowestCallMs: 0,
        restartable: ['app'],
        deliveries: model.traffic?.(steps, order) ?? RESPONSES,
        ...model.notes?.(order),
      },
    };
    // Runs end out of order.
    for (let turns = (orders.length * 7) % 5; turns > 0; turns--) await new Promise(setImmediate);
    return seen;
  };
  const tests = (model.tests ?? [{ id: 'j' }]).map((spec) => ({
    spec: { browserName: 'chromium', project: '', ...spec } as Spec,
    title: spec.id,
    file: `${spec.id}.spec.ts`,
    project: '',
  }));
  const defaults = { depth: 1, budget: 100, deadlineMs: Infinity, seed: 1, quietMs: 500, accepted: {}, oracles: [] };
  const runner = { run, workers: model.workers ?? 1, remembers: () => false };
  const made = new Search(tests, { faults: ['delay'], ...defaults, ...settings }, runner);
  await made.run();
  const summary = summarize(made, { allRuns: orders.length });
  return { found: made.suspects.found, summary, orders, tried: summary.tried.map(({ title }) => title) };
}
