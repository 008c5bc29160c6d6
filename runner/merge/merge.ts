import { cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { HoldframeError } from '../../server/model/errors.js';
import { readJsonFile } from '../../server/system/json-file.js';
import { STALE } from '../output/folder.js';
import { publish, type Destination } from '../output/publish.js';
import { filesOfRun } from '../output/store-run.js';
import { liesInside } from '../report/files.js';
import { SIDES } from '../report/specs.js';
import { resultsSchema, type Results, type RunResult, type Scenario } from '../results.js';
import { checkSomethingToProve, exitCodeOf } from '../prove/verdict.js';
import { checkShards, type Part } from './check-shards.js';

/** Joins the shards in `dirs` into `out`, and returns the exit code that one run would have had. */
export async function merge(dirs: string[], destination: Destination, signal: AbortSignal): Promise<number> {
  const { out } = destination;
  if (dirs.some((dir) => resolve(dir) === resolve(out))) {
    throw new HoldframeError(`--out ${out} is one of the shards, which would be lost. Choose another folder.`);
  }
  const results = await publish(destination, signal, async (dir): Promise<Results> => {
    const parts = dirs.map(readPart);
    checkShards(parts);
    const scenarios = parts.flatMap((part) => part.results.scenarios);
    const errors = [...new Set(parts.flatMap((part) => part.results.errors ?? []))];
    if (errors.length === 0) checkSomethingToProve(scenarios.flatMap(runsOf));
    for (const part of parts) copyFiles(part, dir);
    return { schema: 1, command: parts[0]!.results.command, errors: errors.length > 0 ? errors : undefined, scenarios };
  });
  return exitCodeOf(results);
}

function readPart(dir: string): Part {
  if (existsSync(join(dir, STALE))) {
    throw new HoldframeError(`${dir} is stale: the last call that wrote to it did not finish. Run that shard again.`);
  }
  const remedy = 'Give the --out folder of a `holdframe prove` that ran to its end.';
  const results = readJsonFile(join(dir, 'results.json'), resultsSchema, remedy);
  if (results.incomplete) throw new HoldframeError(`${dir} has the runs of a call that was interrupted. Run it again.`);
  return { dir, results };
}

function runsOf(scenario: Scenario): RunResult[] {
  return SIDES.flatMap((side) => scenario[side].runs);
}

function filesOf(scenario: Scenario): string[] {
  const { diffs, proof, film } = scenario;
  return [...runsOf(scenario).flatMap(filesOfRun), ...diffs.map(({ path }) => path), proof ?? [], film ?? []].flat();
}

function copyFiles({ dir, results }: Part, into: string): void {
  for (const file of results.scenarios.flatMap(filesOf)) {
    const source = join(dir, file);
    const target = join(into, file);
    const refuse = (cause: string): never => {
      throw new HoldframeError(`${join(dir, 'results.json')} names ${file}, ${cause}.`);
    };
    if (!existsSync(source) || !statSync(source).isFile()) refuse("which is missing. Copy the shard's whole folder");
    if (!liesInside(dir, source)) refuse('which is a link to outside its folder. Run that shard again');
    if (existsSync(target) && !readFileSync(target).equals(readFileSync(source))) {
      refuse('and so does another shard. Run every shard on one commit, with the same arguments');
    }
    cpSync(source, target, { dereference: true });
  }
}
