import { existsSync } from 'node:fs';
import { z } from 'zod';
import { ORACLE_NAMES, type OracleName } from '../../fixtures/oracles/index.js';
import { MILD_FAULTS } from '../../fixtures/schedule/faults/index.js';
import type { Fault } from '../../fixtures/schedule/schedule.js';
import { readJsonFile } from '../../server/system/json-file.js';
import type { Selection, Shard } from '../playwright/messages.js';
import type { Settings } from '../search/settings.js';

/** A call of `holdframe explore`, with its paths as they were typed. */
export interface ExploreCall extends Pick<Settings, 'depth' | 'seed' | 'quietMs' | 'first'> {
  selection: Selection;
  revision?: string;
  /** `named` is false for `mild` and `all`. */
  faults?: { list: Fault[]; named: boolean };
  oracles?: OracleName[];
  budget?: number;
  /** In milliseconds. */
  time?: number;
  resume?: boolean;
  shard?: Shard;
  accept?: string;
  reset?: string;
  allowRemote?: boolean;
  recording?: boolean;
  out: string;
}

const ACCEPTED_FILE = 'holdframe-accepted.json';
const DEFAULTS = { journeyRuns: 100, plainMs: 600_000 };

export function readAccepted(file = existsSync(ACCEPTED_FILE) ? ACCEPTED_FILE : undefined): Settings['accepted'] {
  const shape = z.record(z.string().regex(/^[\da-f]{6}-[\da-f]{6}$/), z.string());
  const remedy = 'It lists known findings by the id that `explore` prints: { "1a2b3c-4d5e6f": "why it may stay" }.';
  return file === undefined ? {} : readJsonFile(file, shape, remedy);
}

/** A suite that knows nothing of holdframe has no checks of its own to go by, and no reason to expect harsh faults. */
export function settingsOf(call: ExploreCall, isPlain: boolean, accepted: Settings['accepted']): Settings {
  const { depth, seed, quietMs, first, faults, budget, time } = call;
  return {
    faults: faults?.list ?? (isPlain ? MILD_FAULTS : ['delay']),
    faultsNamed: faults?.named,
    oracles: call.oracles ?? (isPlain ? [...ORACLE_NAMES] : []),
    budget: budget ?? (isPlain || time !== undefined ? Infinity : DEFAULTS.journeyRuns),
    // The clock started with this process.
    deadlineMs: time ?? (isPlain && budget === undefined ? DEFAULTS.plainMs : Infinity),
    depth,
    seed,
    quietMs,
    first,
    accepted,
  };
}
