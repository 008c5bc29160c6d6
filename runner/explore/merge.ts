import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { HoldframeError } from '../../server/model/errors.js';
import { readJsonFile } from '../../server/system/json-file.js';
import { checkShards } from '../merge/check-shards.js';
import { checkOut, fileNamedIn } from '../merge/files.js';
import { replaceOutput, STALE } from '../output/folder.js';
import { filesOfRun } from '../output/store-run.js';
import { portable, withSchedule } from '../prove/call.js';
import { findingsSchema, type Finding, type Findings } from '../search/findings.js';
import { joinFindings } from '../search/join.js';
import { freeName } from '../search/summarize.js';
import { exitCodeOf } from './explore.js';
import { conclusion } from './terminal.js';
import { DEFAULT_OUT, writeFindings } from './write.js';

/** Joins the shards of a search into `out`, and returns the exit code that one search would have had. */
export async function mergeSearches(dirs: string[], out = DEFAULT_OUT, allowPartial = false): Promise<number> {
  checkOut(out, dirs);
  const parts = dirs.map((dir) => ({ dir, all: readPart(dir) }));
  checkShards(parts.map(({ dir, all: { shard } }) => ({ dir, results: { schema: 1, shard, scenarios: [] } })));
  if (new Set(parts.flatMap(({ all }) => all.revision?.commit ?? [])).size > 1) {
    throw new HoldframeError('The shards searched different commits. Run every shard on one commit.');
  }
  parts.sort((a, b) => (a.all.shard?.current ?? 0) - (b.all.shard?.current ?? 0));
  const joined = joinFindings(parts.map(({ all }) => all));
  await replaceOutput(out, (into) => {
    const names = new Set<string>();
    for (const { dir, all } of parts) {
      for (const finding of all.findings) if (joined.findings.includes(finding)) move(finding, dir, into, out, names);
    }
    writeFindings(into, joined);
    return Promise.resolve();
  });
  console.log(conclusion(joined, out));
  return exitCodeOf(joined, allowPartial);
}

function readPart(dir: string): Findings {
  const all = readJsonFile(
    join(dir, 'findings.json'),
    findingsSchema,
    'Give the --out folder of a `holdframe explore`.',
  );
  if (existsSync(join(dir, STALE)) || all.stopped === 'error' || all.stopped === 'interrupted') {
    throw new HoldframeError(`The search in ${dir} did not finish. Run that shard again.`);
  }
  return all;
}

/** Copies a finding's files. Its own are named after its test, and two shards may each have a test of that name. */
function move(finding: Finding, dir: string, into: string, out: string, names: Set<string>): void {
  const copy = (file: string, to = file): string => {
    cpSync(fileNamedIn(join(dir, 'findings.json'), file), join(into, to), { dereference: true });
    return to;
  };
  const stem = finding.schedule.replace(/\.schedule\.json$/, '');
  const name = freeName(stem, names);
  const own = (file: string): string =>
    copy(
      file,
      file.replace(stem, () => name),
    );
  for (const file of [finding.failing, finding.control].flatMap(filesOfRun)) copy(file);
  const schedule = own(finding.schedule);
  Object.assign(finding, {
    schedule,
    spec: finding.spec && own(finding.spec),
    proof: finding.proof && own(finding.proof),
    films: finding.films?.map(own),
    prove: finding.prove && withSchedule(finding.prove, portable(join(out, schedule))),
  });
}
