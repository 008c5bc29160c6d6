import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from '@playwright/test';
import { printable } from '../html.js';
import { sharedTime } from '../replay/clock.js';
import type { Replay } from '../replay/replay.js';
import { sawSentence } from '../sentences.js';
import { SIDES } from '../specs.js';
import { revisionName } from '../wording.js';
import { encodeFilm, type Film, type FilmFrame } from './film-encoder.js';
import type { Scene, Subject } from './scene.js';

/** GitHub shows no larger image. */
const MOST_BYTES = 9_500_000;
const MOST_FRAMES = 26;
/** How much of the run is shown before its first fault, and after it went wrong. */
const AROUND_MS = 1500;
/** How long a frame stays: one with a new caption long enough to read it, the wrong one long enough to see why. */
const DELAYS_MS = { least: 150, most: 600, caption: 1100, wrong: 3500, last: 1800 };

/** A GIF of both sides in step. It is slower than the run, so that the briefest race can be seen. */
export async function film(page: Page, subject: Subject, scene: Scene): Promise<Buffer> {
  const gifenc = readFileSync(createRequire(import.meta.url).resolve('gifenc'), 'utf8');
  await page.evaluate(`globalThis.gifenc ??= ((exports) => {${gifenc}\nreturn exports;})({}); 0`);
  for (let count = MOST_FRAMES; ; count = Math.floor(count / 2)) {
    const gif = Buffer.from(await page.evaluate(encodeFilm, JSON.stringify(filmOf(subject, scene, count))), 'base64');
    if (gif.length <= MOST_BYTES || count <= 3) return gif;
  }
}

function filmOf({ sides }: Subject, { replay, size, outlines }: Scene, count: number): Film {
  const { wrong } = replay;
  const times = replay.highlights(count, ...spanOf(replay));
  const images: string[] = [];
  const indexOf = (src: string): number => (images.includes(src) ? images.indexOf(src) : images.push(src) - 1);
  const frames: FilmFrame[] = [];
  for (const [index, atMs] of times.entries()) {
    const isMoment = atMs === wrong?.atMs;
    const isWrong = wrong !== undefined && (isMoment || (atMs >= wrong.fromMs && atMs < wrong.toMs));
    const caption = printable(isMoment ? sawSentence(wrong.check) : replay.stepAt(atMs));
    const gapMs = Math.min(Math.max((times[index + 1] ?? atMs) - atMs, DELAYS_MS.least), DELAYS_MS.most);
    const isNews = !frames.some((frame) => frame.caption === caption);
    const delayMs = isMoment
      ? DELAYS_MS.wrong
      : index === times.length - 1
        ? DELAYS_MS.last
        : isNews
          ? DELAYS_MS.caption
          : gapMs;
    const panes = SIDES.map((side) => {
      const src = replay.screenAt(side, atMs)?.src;
      const held = printable(replay.heldAt(side, atMs).join(' · '));
      return { image: src ? indexOf(src) : undefined, held, outline: isWrong ? outlines[side] : undefined };
    });
    frames.push({ delayMs, caption, clock: `${(atMs / 1000).toFixed(2)} s`, isMoment, panes });
  }
  const scale = Math.min(1, 700 / size.width, 640 / size.height);
  const heads = SIDES.map((side) => {
    const { name, revision } = sides[side];
    return { name, note: printable(revision ? revisionName(revision) : '') };
  });
  return { width: Math.round(size.width * scale), height: Math.round(size.height * scale), heads, images, frames };
}

/** From when both sides have a page, or shortly before the first fault, until shortly after it went wrong. */
function spanOf(replay: Replay): [fromMs: number, toMs: number] {
  const { wrong, tracks, anchors } = replay;
  const painted = SIDES.map((side) => {
    const { timeline, screens } = tracks[side];
    const openedMs = timeline.events.find(({ kind }) => kind === 'navigation')?.atMs ?? 0;
    return sharedTime(anchors, side, screens.find(({ atMs }) => atMs > openedMs)?.atMs ?? 0);
  });
  const [firstFault = wrong?.fromMs ?? 0] = replay.times(({ steps }) =>
    steps.filter(({ acts, key }) => acts && !key.startsWith('navigation')),
  );
  const fromMs = Math.min(Math.max(...painted, firstFault - AROUND_MS), wrong?.fromMs ?? Infinity);
  const reloads = replay.times(({ steps }) => steps.filter(({ key }) => key.startsWith('navigation')));
  const endMs = wrong ? Math.max(wrong.toMs, wrong.atMs) : Infinity;
  return [fromMs - 0.01, Math.min(endMs + AROUND_MS, (reloads.find((ms) => ms > endMs) ?? Infinity) - 1)];
}
