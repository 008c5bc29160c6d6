import { existsSync } from 'node:fs';
import { z } from 'zod';
import { MILD_FAULTS, type FaultName } from '../../core/faults/index.js';
import { ORACLES, type Oracle } from '../../core/properties/violation.js';
import { readJsonFile } from '../../server/system/json-file.js';
import type { Selection, Shard } from '../playwright/messages.js';
import type { Clue } from '../reproduce/read-trace.js';
import type { Settings } from '../search/settings.js';

/** A call of `holdframe explore`, with its paths as they were typed. */
export interface ExploreCall extends Pick<Settings, 'depth' | 'seed' | 'quietMs' | 'first'> {
  selection: Selection;
  revision?: string;
  /** `named` is false for `mild` and `all`. */
  faults?: { list: FaultName[]; named: boolean };
  oracles?: Oracle[];
  budget?: number;
  /** In milliseconds. */
  time?: number;
  resume?: boolean;
  shard?: Shard;
  /** The file by which shards are dealt. */
  costs?: string;
  /** A git revision. */
  changed?: string;
  /** Set by `holdframe reproduce`, with the failures of the traces that it was given. */
  reproduce?: Clue[];
  accept?: string;
  reset?: string;
  allowRemote?: boolean;
  blockRemote?: boolean;
  allowPartial?: boolean;
  recording?: boolean;
  out: string;
}

const ACCEPTED_FILE = 'holdframe-accepted.json';

export function readAccepted(file = existsSync(ACCEPTED_FILE) ? ACCEPTED_FILE : undefined): Settings['accepted'] {
  const shape = z.record(z.string().regex(/^[\da-f]{6}-[\da-f]{6}$/), z.string());
  const remedy = 'It lists known findings by the id that `explore` prints: { "1a2b3c-4d5e6f": "why it may stay" }.';
  return file === undefined ? {} : readJsonFile(file, shape, remedy);
}

export function settingsOf(call: ExploreCall, accepted: Settings['accepted']): Settings {
  const { depth, seed, quietMs, first, faults, budget, time, allowRemote } = call;
  return {
    faults: faults?.list ?? MILD_FAULTS,
    faultsNamed: faults?.named,
    oracles: call.oracles ?? ORACLES,
    thorough: (time ?? budget) !== undefined || depth > 1,
    budget: budget ?? Infinity,
    // The clock started with this process.
    deadlineMs: time ?? Infinity,
    recording: call.recording !== false,
    depth,
    seed,
    quietMs,
    first,
    accepted,
    allowRemote,
  };
}
