// Adds the runs of one search to the judge's recorded tests.
//
//   HOLDFRAME_TRACES=DIR holdframe explore --grep ONE_TEST ...
//   tsc -p bench && node artifacts/bench/build/bench/corpus.js NAME DIR
//
// The runs of a NAME that starts with `correct-` are stored as right. Of any other, the confirmed finding is stored as wrong.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { doesMore } from '../core/faults/index.js';
import { eventsOf } from '../core/trace/trace.js';
import type { Notes, Trial } from '../fixtures/play/trial.js';

interface Stored {
  test: string;
  trial: Trial;
  notes?: Notes;
  outcome: string;
}

const [name, dir] = process.argv.slice(2);
if (!name || !dir) throw new Error('Give a name and the folder of HOLDFRAME_TRACES.');
const runs = readdirSync(dir)
  .sort((a, b) => parseInt(a) - parseInt(b))
  .map((file) => JSON.parse(readFileSync(join(dir, file), 'utf8')) as Stored)
  .filter(({ test }, _, [first]) => test === first!.test)
  .flatMap(({ trial, notes, outcome }) => (notes && !trial.viewport ? { ...trial, outcome, trace: notes.trace } : []));

const calm = runs.filter(({ steps, outcome }) => steps.length === 0 && outcome === 'passed').map(({ trace }) => trace);
const faulted = runs.filter(({ steps, trace }) => !steps.some(doesMore) && eventsOf(trace, 'fault').length > 0);
const isCorrect = name.startsWith('correct-');
const wrong = faulted.findLast(({ claim, outcome }) => !isCorrect && claim && outcome === 'check-failed');
const right = isCorrect ? faulted.slice(-12).map(({ trace }) => trace) : [];
const entry = { calm, right, wrong: wrong && { trace: wrong.trace, claim: wrong.claim } };
writeFileSync(`tests/core/corpus/${name}.json.br`, brotliCompressSync(JSON.stringify(entry)));
