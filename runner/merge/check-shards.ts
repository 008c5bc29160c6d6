import { HoldframeError } from '../../server/model/errors.js';
import type { Side } from '../../server/process/config.js';
import { SIDES } from '../report/specs.js';
import { revisionName } from '../report/wording.js';
import type { Results } from '../results.js';

export interface Part {
  dir: string;
  results: Results;
}

/** Throws unless the parts are each shard of one call, once. */
export function checkShards(parts: Part[]): void {
  const whole = parts.find(({ results }) => !results.shard);
  if (whole && parts.length === 1) return;
  if (whole) throw new HoldframeError(`${whole.dir} is not a shard: it was run without --shard. Leave it out.`);

  const first = parts[0]!;
  const { total, selection } = first.results.shard!;
  const seen = new Map<number, string>();
  for (const part of parts) {
    const { dir, results } = part;
    const shard = results.shard!;
    if (shard.total !== total) mismatch(first, part, `one is of ${total} shards, the other of ${shard.total}`);
    if (results.command !== first.results.command) {
      mismatch(first, part, `their commands differ:\n  ${first.results.command}\n  ${results.command}\n`);
    }
    if (shard.selection !== selection) mismatch(first, part, 'they had different specs, or `revisions` for them');
    if (shard.specs !== undefined && results.scenarios.length < shard.specs) {
      throw new HoldframeError(`${dir} has ${results.scenarios.length} of its ${shard.specs} scenarios. Run it again.`);
    }
    const twin = seen.get(shard.current);
    if (twin !== undefined) {
      throw new HoldframeError(
        `Shard ${shard.current}/${total} is repeated: ${twin} and ${dir}. Give each shard once.`,
      );
    }
    seen.set(shard.current, dir);
  }
  for (const side of SIDES) checkCommits(parts, side);

  const missing = Array.from({ length: total }, (_, index) => index + 1).filter((current) => !seen.has(current));
  if (missing.length > 0) {
    const names = missing.slice(0, 10).map((current) => `${current}/${total}`);
    const more = missing.length > names.length ? ` and ${missing.length - names.length} more` : '';
    throw new HoldframeError(`Missing shard ${names.join(', ')}${more}. Give the --out folder of every shard.`);
  }
}

/** A branch may move between the start of one machine and the next. */
function checkCommits(parts: Part[], side: Side): void {
  const used = parts.flatMap((part) =>
    part.results.scenarios.map((scenario) => ({ part, ...scenario[side].revision })),
  );
  for (const one of used.filter(({ commit }) => commit)) {
    const first = used.find(({ label, commit }) => commit && label === one.label)!;
    if (first.part === one.part || first.commit === one.commit) continue;
    mismatch(
      first.part,
      one.part,
      `the ${side} revision is ${revisionName(first)} in one, ${revisionName(one)} in the other`,
    );
  }
}

function mismatch(a: Part, b: Part, how: string): never {
  const stop = how.endsWith('\n') ? '' : '. ';
  throw new HoldframeError(
    `The shards ${a.dir} and ${b.dir} do not match: ${how}${stop}Run every shard on one commit, with the same arguments.`,
  );
}
