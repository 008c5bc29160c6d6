import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HoldframeError } from '../../server/model/errors.js';
import { readJsonFile } from '../../server/system/json-file.js';
import { STALE } from '../output/folder.js';
import { publish, type Destination } from '../output/publish.js';
import { filesOfRun } from '../output/store-run.js';
import { SIDES } from '../report/specs.js';
import { resultsSchema, type Results, type RunResult, type Scenario } from '../results.js';
import { checkSomethingToProve, exitCodeOf } from '../prove/verdict.js';
import { checkShards, type Part } from './check-shards.js';
import { checkOut, fileNamedIn } from './files.js';

/** Joins the shards in `dirs` into `out`, and returns the exit code that one run would have had. */
export async function merge(dirs: string[], destination: Destination, signal: AbortSignal): Promise<number> {
  checkOut(destination.out, dirs);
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
  const index = join(dir, 'results.json');
  for (const file of results.scenarios.flatMap(filesOf)) {
    const [source, target] = [fileNamedIn(index, file), join(into, file)];
    if (existsSync(target) && !readFileSync(target).equals(readFileSync(source))) {
      throw new HoldframeError(
        `${index} names ${file}, and so does another shard. Run every shard on one commit, with the same arguments.`,
      );
    }
    cpSync(source, target, { dereference: true });
  }
}
