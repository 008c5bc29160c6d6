import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../server/model/errors.js';
import { ReportFiles } from '../report/files.js';
import { writeReport } from '../report/index.js';
import { stepSummary } from '../report/summary.js';
import type { Results, Scenario } from '../results.js';
import { verdictTable } from '../terminal/table.js';
import { answer } from './answer.js';
import { scrubData } from '../door.js';
import { INCOMPLETE, replaceOutput } from './folder.js';
import { addProofs } from './proofs.js';
import { scrubMarkdown } from './scrub-files.js';

export interface Destination {
  out: string;
  /** Where that folder will be served, for the links of the summary. */
  assetsUrl?: string;
}

/** Has `collect` gather results and their files in a folder, makes that the evidence in `out`, and tells the user. */
export async function publish(
  { out, assetsUrl }: Destination,
  signal: AbortSignal,
  collect: (dir: string) => Promise<Results>,
): Promise<Results> {
  const write = async (dir: string): Promise<Results> => {
    // Ahead of the report, which cuts texts short and marks words in them.
    const collected = scrubData(await collect(dir), dir);
    collected.scenarios.sort(inSourceOrder);
    if (!signal.aborted) await addProofs(dir, collected, signal);
    if (signal.aborted) collected.incomplete = true;
    await writeFile(join(dir, 'results.json'), `${JSON.stringify(collected, null, 2)}\n`);
    await writeReport(dir, collected, assetsUrl);
    return collected;
  };
  const results = await replaceOutput(out, write, ({ incomplete }) => incomplete === true);
  Object.assign(answer, { result: results, codes: { 0: 'holds', 1: 'does-not-hold' } });
  if (results.incomplete) {
    console.log(`\nThe runs that had finished: ${join(out, INCOMPLETE, 'report.html')}`);
    signal.throwIfAborted();
  }
  console.log(`\n${verdictTable(results)}\nEvidence: ${join(out, 'report.html')}`);
  for (const proof of new Set(results.scenarios.flatMap((scenario) => scenario.proof ?? [])))
    console.log(`Proof: ${join(out, proof)}`);
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  if (summaryFile) {
    const summary = scrubMarkdown(stepSummary(results, { files: new ReportFiles(out), assetsUrl }));
    await appendFile(summaryFile, `\n${summary}`).catch((error: unknown) => {
      console.error(`holdframe: could not write to GITHUB_STEP_SUMMARY: ${messageOf(error)}`);
    });
  }
  return results;
}

/** An order that does not depend on how the specs were sharded. */
function inSourceOrder(a: Scenario, b: Scenario): number {
  const byText = (x: string, y: string): number => x.localeCompare(y, 'en', { numeric: true });
  return (
    byText(a.file, b.file) ||
    (a.line ?? 0) - (b.line ?? 0) ||
    byText(a.titlePath.join('\n'), b.titlePath.join('\n')) ||
    byText(a.project, b.project)
  );
}
