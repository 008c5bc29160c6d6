import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import type { ShotFile } from '../../fixtures/record.js';
import type { Diff, RunResult } from '../results.js';
import { slug } from './paths.js';

const RED = Buffer.from([255, 0, 0, 255]);

/** Writes into `folder` of `dir` a diff for each name that both sides have a shot of, from the first run with one. */
export async function writeDiffs(
  dir: string,
  folder: string,
  before: RunResult[],
  after: RunResult[],
): Promise<Diff[]> {
  const read = async (shot: ShotFile): Promise<PNG> => PNG.sync.read(await readFile(join(dir, shot.path)));
  const afterShots = after.flatMap((run) => run.shots);
  const diffs: Diff[] = [];
  for (const shot of before.flatMap((run) => run.shots)) {
    const { name } = shot;
    const partner = afterShots.find((other) => other.name === name);
    if (!partner || diffs.some((diff) => diff.name === name)) continue;
    const { image, pixels } = compare(await read(shot), await read(partner));
    const path = `${folder}/${['diff', diffs.length + 1, slug(name)].filter(Boolean).join('-')}.png`;
    // One filter, not the best of five for each row: several times faster, on an image that is mostly blank.
    await writeFile(join(dir, path), PNG.sync.write(image, { filterType: 2, deflateLevel: 6, deflateStrategy: 0 }));
    diffs.push({ name, path, pixels, ratio: pixels / (image.width * image.height) });
  }
  return diffs;
}

/** Compares from the top left corner. A pixel that only one of the two has is a difference. */
export function compare(a: PNG, b: PNG): { image: PNG; pixels: number } {
  const width = Math.min(a.width, b.width);
  const height = Math.min(a.height, b.height);
  const crop = (source: PNG): Buffer => {
    const part = new PNG({ width, height });
    PNG.bitblt(source, part, 0, 0, width, height);
    return part.data;
  };
  const shared = new PNG({ width, height });
  const differing = pixelmatch(crop(a), crop(b), shared.data, width, height);

  const image = new PNG({ width: Math.max(a.width, b.width), height: Math.max(a.height, b.height) });
  for (const source of [a, b]) {
    for (let y = 0; y < source.height; y++)
      image.data.fill(RED, y * image.width * 4, (y * image.width + source.width) * 4);
  }
  PNG.bitblt(shared, image, 0, 0, width, height);
  return { image, pixels: differing + a.width * a.height + b.width * b.height - 2 * width * height };
}
