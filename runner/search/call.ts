import type { Fault } from '../../fixtures/schedule/schedule.js';
import type { Selection } from '../playwright/messages.js';

/** A call of `holdframe explore`, with its paths as they were typed. */
export interface ExploreCall {
  selection: Selection;
  revision?: string;
  faults: Fault[];
  depth: number;
  budget: number;
  seed: number;
  /** How long nothing must move before a hold ends. */
  quietMs: number;
  /** Stop at the first confirmed finding. */
  first?: boolean;
  out: string;
}
