import type { FaultName } from '../../core/faults/index.js';
import type { Oracle } from '../../core/properties/violation.js';

/** How to search, with every default filled in. */
export interface Settings {
  faults: FaultName[];
  /** They were named one by one, so one that cannot happen is a wrong call. */
  faultsNamed?: boolean;
  oracles: readonly Oracle[];
  depth: number;
  /** Go on after the first pass, to each mild fault by itself. */
  thorough: boolean;
  /** Tests may write to other machines again and again. */
  allowRemote?: boolean;
  /** Show each finding at both widths. */
  recording: boolean;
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
