import type { Page } from '@playwright/test';
import type { Box } from '../../../core/trace/trace.js';
import type { RevisionInfo, Side } from '../../../server/process/config.js';
import type { RunResult } from '../../results.js';
import type { ReportFiles } from '../files.js';
import { Replay } from '../replay/replay.js';

type Size = { width: number; height: number };

/** A run that went wrong, and one that did not, at one viewport. */
export interface Pair extends Record<Side, RunResult> {
  viewport: Size | null;
}

/** What one proof is about: a proven spec, or a finding. */
export interface Subject {
  /** Where its files go, inside the folder of the results. */
  folder: string;
  title: string;
  /** One sentence. By default it is told from the timeline. */
  fault?: string;
  /** One sentence. By default it is told from the failed check. */
  saw?: string;
  /** Where in the code, such as `src/cart.ts:12`. */
  source?: string;
  sides: Record<Side, { name: string; revision?: RevisionInfo }>;
  pairs: Pair[];
}

/** A pair, with what to outline at the moment that it went wrong. */
export interface Scene {
  replay: Replay;
  size: Size;
  /** In shares of the screen. */
  outlines: Partial<Record<Side, Box>>;
  /** No element is known, so the outline is where the two screens differ most. */
  guessed: boolean;
}

/** An element that fills more of the screen than this says too little, and is narrowed to where the sides differ. */
const LARGE = 0.3;

export async function sceneOf(page: Page, files: ReportFiles, pair: Pair): Promise<Scene> {
  const replay = new Replay(files, pair);
  const size = pair.viewport ?? { width: 1280, height: 720 };
  const { boxes = {}, atMs = 0, isMatched } = replay.wrong ?? {};
  const [own, other] = [onScreen(boxes.before, size), onScreen(boxes.after, size)];
  // Where after has more, the outline on before takes in the place of what is missing.
  const element = own && other && holds(other, own) ? other : (own ?? other);
  const [a, b] = [replay.screenAt('before', atMs)?.src, replay.screenAt('after', atMs)?.src];
  const isVague = !element || element.width * element.height > LARGE;
  const within = element ?? { x: 0, y: 0, width: 1, height: 1 };
  const differing = isVague && a && b ? await page.evaluate(largestDifference, { a, b, within, size }) : undefined;
  const outlines = { before: differing ?? element, after: differing ?? other ?? (isMatched ? undefined : own) };
  return { replay, size, outlines, guessed: !element };
}

function holds(outer: Box, inner: Box): boolean {
  const spans = (start: 'x' | 'y', length: 'width' | 'height'): boolean =>
    outer[start] <= inner[start] && inner[start] + inner[length] <= outer[start] + outer[length];
  return spans('x', 'width') && spans('y', 'height');
}

function onScreen(box: Box | undefined, size: Size): Box | undefined {
  if (!box) return undefined;
  const [x, y] = [Math.max(0, box.x / size.width), Math.max(0, box.y / size.height)];
  const width = Math.min(1, (box.x + box.width) / size.width) - x;
  const height = Math.min(1, (box.y + box.height) / size.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Runs in the browser. Finds the largest patch of cells that differ, so that a clock elsewhere is left out. */
async function largestDifference({
  a,
  b,
  within,
  size,
}: {
  a: string;
  b: string;
  within: Box;
  size: Size;
}): Promise<Box | undefined> {
  const [columns, rows] = [Math.ceil(size.width / 6), Math.ceil(size.height / 6)];
  const [left, right] = await Promise.all(
    [a, b].map(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const pen = new OffscreenCanvas(columns, rows).getContext('2d', { willReadFrequently: true })!;
      pen.imageSmoothingQuality = 'medium';
      pen.drawImage(image, 0, 0, columns, rows);
      return pen.getImageData(0, 0, columns, rows).data;
    }),
  );
  const cells = new Set<number>();
  for (let y = Math.floor(within.y * rows); y < (within.y + within.height) * rows; y++) {
    for (let x = Math.floor(within.x * columns); x < Math.min(1, within.x + within.width) * columns; x++) {
      const at = 4 * (y * columns + x);
      if ([0, 1, 2].some((part) => Math.abs(left![at + part]! - right![at + part]!) > 8)) cells.add(at / 4);
    }
  }
  let largest: number[] = [];
  for (const start of cells) {
    const patch = [start];
    cells.delete(start);
    for (const cell of patch) {
      for (let dy = -4; dy <= 4; dy++) {
        for (let dx = -4; dx <= 4; dx++) {
          const [x, near] = [(cell % columns) + dx, cell + dy * columns + dx];
          if (x >= 0 && x < columns && cells.delete(near)) patch.push(near);
        }
      }
    }
    if (patch.length > largest.length) largest = patch;
  }
  if (largest.length === 0) return undefined;
  const span = (places: number[], all: number): [number, number] => {
    const sorted = places.sort((one, two) => one - two);
    return [sorted[0]! / all, (sorted.at(-1)! + 1 - sorted[0]!) / all];
  };
  const [x, width] = span(
    largest.map((cell) => cell % columns),
    columns,
  );
  const [y, height] = span(
    largest.map((cell) => Math.floor(cell / columns)),
    rows,
  );
  return { x, y, width, height };
}
