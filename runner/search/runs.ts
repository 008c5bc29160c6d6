import type { RunRecord } from '../../fixtures/record.js';
import type { Notes, Trial } from '../../fixtures/schedule/trial.js';
import type { Spec } from '../playwright/messages.js';
import type { RunResult } from '../results.js';

export interface Order {
  spec: Spec;
  trial: Trial;
}

/** The record of one run. The files that `result` names are in the runner's folder. */
export interface Seen {
  result: RunResult;
  revision?: RunRecord['revision'];
  viewport?: RunRecord['viewport'];
  /** A run that broke in its set-up has none. */
  notes?: Notes;
}

/** All that a search knows of browsers. */
export interface Runner {
  /** How many runs can be under way at once. */
  workers: number;
  run(order: Order): Promise<Seen>;
  /** Whether an earlier call has made this run, so that it costs nothing. */
  remembers(order: Order): boolean;
}
