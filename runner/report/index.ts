import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Results } from '../results.js';
import { html } from './html.js';
import { summary } from './summary.js';

export { stepSummary } from './summary.js';

/** Writes `report.html` and `summary.md` into `dir`, which already has the images and timelines that `results` names. */
export async function writeReport(dir: string, results: Results): Promise<void> {
  const text = summary(results);
  await writeFile(join(dir, 'summary.md'), text);
  await writeFile(
    join(dir, 'report.html'),
    html`<!doctype html><meta charset="utf-8" />
      <pre>${text}</pre>`.source,
  );
}
