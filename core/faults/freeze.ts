import { KINDS } from '../trace/step.js';
import { atMoments, HARSH, type Fault } from './fault.js';

/** How many of a server's frames go on one by one, and how far apart. In one burst, a page that has stopped showing them would look well. */
const PACE = { frames: 12, ms: 70 };

export const freeze: Fault = {
  summary: 'hold a delivery, freeze the tab with its connections cut, and thaw it once quiet',
  kinds: KINDS,
  traits: HARSH,
  pausesTest: true,
  needsDevTools: true,

  plan: atMoments({ start: 4, midway: 0, end: 1, ask: 1, write: 2, answer: 4, read: 6 }),
  inWords: (delivery) => `freezing the tab at ${delivery}`,

  async play(stage) {
    const isSource = stage.step.kind === 'frame' && stage.step.at.service !== undefined;
    // What the page has to lose must not depend on whether it got to paint it.
    if (isSource) await stage.quiet('brief');
    await stage.tab('freeze');
    await stage.quiet();
    await stage.tab('thaw');
    // What a server sends to another is still held, so the page recovers in the middle of that work.
    await stage.quiet();
    for (let left = isSource ? PACE.frames : 0; left > 0 && stage.queued() > 1; left--) await stage.advance(PACE.ms);
    await stage.release();
  },
};
