import type { OracleName } from '../../fixtures/oracles/index.js';
import type { Fault } from '../../fixtures/schedule/schedule.js';

/** How to search, with every default filled in. */
export interface Settings {
  faults: Fault[];
  /** They were named one by one, so one that cannot happen is a wrong call. */
  faultsNamed?: boolean;
  oracles: OracleName[];
  depth: number;
  /** The most scheduled runs. */
  budget: number;
  /** When to stop, on the clock of `performance.now()`. */
  deadlineMs: number;
  seed: number;
  /** How long nothing must move before a hold ends. */
  quietMs: number;
  /** Stop at the first confirmed finding. */
  first?: boolean;
  /** The known findings: a note for each id. */
  accepted: Record<string, string>;
}
