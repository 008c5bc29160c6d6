import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Browser, Page } from '@playwright/test';
import { installCommand } from '../../../fixtures/playwright/copies.js';
import { messageOf } from '../../../server/model/errors.js';
import { scrubData } from '../../door.js';
import { ReportFiles } from '../files.js';
import { film } from './film.js';
import { picture } from './picture.js';
import { sceneOf, type Scene, type Subject } from './scene.js';

export type { Subject } from './scene.js';

/** Its paths are relative to the folder of the results. */
export interface Proof {
  image: string;
  /** One for each pair that has a recording, with the pair's index. */
  films: { path: string; pair: number }[];
}

/** Each page keeps one core busy. */
const PAGES = 2;

/**
 * Writes `proof.png` and the films of each subject into `dir`, which has the files that its runs name. A browser draws
 * them. Where that fails, it says why and goes on: verdicts do not depend on pictures.
 */
export async function drawProofs(
  dir: string,
  subjects: Subject[],
  signal?: AbortSignal,
): Promise<(Proof | undefined)[]> {
  const proofs: (Proof | undefined)[] = subjects.map(() => undefined);
  if (subjects.length === 0) return proofs;
  const complain = (error: unknown): undefined => {
    console.error(`holdframe: could not draw proof.png: ${messageOf(error).split('\n')[0]}`);
  };
  const browser = await launch().catch(complain);
  if (!browser) return proofs;
  const queue = subjects.entries();
  const work = async (): Promise<void> => {
    let page: Page | undefined;
    for (const [index, subject] of queue) {
      if (signal?.aborted) return;
      page ??= await browser.newPage({ offline: true });
      proofs[index] = await draw(page, dir, { ...scrubData(subject, dir), folder: subject.folder }).catch(complain);
    }
  };
  await Promise.all(Array.from({ length: PAGES }, work)).catch(complain);
  await browser.close();
  return proofs;
}

async function launch(): Promise<Browser> {
  const [{ chromium }, { findChromium }] = await Promise.all([
    import('@playwright/test'),
    import('../../../fixtures/playwright/chromium.js'),
  ]);
  const found = findChromium(true);
  if (!found)
    throw new Error(`No Chromium was found. Run \`${installCommand('chromium')}\`, or set HOLDFRAME_BROWSER.`);
  return chromium.launch({ ...found, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false });
}

async function draw(page: Page, dir: string, subject: Subject): Promise<Proof> {
  const files = new ReportFiles(dir);
  const save = async (name: string, bytes: Buffer): Promise<string> => {
    const path = `${subject.folder}/${name}`;
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), bytes);
    return path;
  };
  const scenes: Scene[] = [];
  for (const pair of subject.pairs) scenes.push(await sceneOf(page, files, pair));
  const proof: Proof = { image: await save('proof.png', await picture(page, subject, scenes)), films: [] };
  for (const [pair, scene] of scenes.entries()) {
    const { before, after, viewport } = subject.pairs[pair]!;
    if (!before.recording || !after.recording) continue;
    const twins = subject.pairs.slice(0, pair).filter((other) => other.viewport?.width === viewport?.width).length;
    const name = pair === 0 ? 'film' : ['film', scene.size.width, twins && twins + 1].filter(Boolean).join('-');
    proof.films.push({ pair, path: await save(`${name}.gif`, await film(page, subject, scene)) });
  }
  return proof;
}
