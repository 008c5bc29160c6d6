// What each test cost in an earlier search, by its spec's id.
import { z } from 'zod';
import { readJsonFile } from '../../server/system/json-file.js';

export const COSTS_FILE = 'holdframe-costs.json';

export type Costs = Record<string, number>;

export function readCosts(file: string | undefined): Costs {
  const shape = z.looseObject({ costs: z.record(z.string(), z.number().min(0)) });
  const remedy = 'Give the findings.json of a whole search, or a file with only its `costs`.';
  return file === undefined ? {} : readJsonFile(file, shape, remedy).costs;
}
