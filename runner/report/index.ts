import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Results } from '../results.js';
import { ReportFiles } from './files.js';
import { report } from './report.js';
import { summary } from './summary.js';

/** Writes `report.html` and `summary.md` into `dir`, which already has the images and timelines that `results` names. */
export async function writeReport(dir: string, results: Results, assetsUrl?: string): Promise<void> {
  const files = new ReportFiles(dir);
  await writeFile(join(dir, 'summary.md'), summary(results, { files, assetsUrl }));
  await writeFile(join(dir, 'report.html'), report(files, results));
}
