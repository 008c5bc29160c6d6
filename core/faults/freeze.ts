import { KINDS } from '../trace/step.js';
import { atMoments, HARSH, type Fault } from './fault.js';

const plan = atMoments({ start: 4, midway: 0, end: 1, ask: 1, write: 2, answer: 4, read: 6 });

/** How many of a server's frames go on one by one. In one burst, a page that has stopped showing them would look well. */
const PACED = 14;

export const freeze: Fault = {
  summary: 'hold a delivery, freeze the tab with its connections cut or silent, and thaw it once quiet',
  kinds: KINDS,
  traits: HARSH,
  pausesTest: true,
  needsDevTools: true,

  // A connection that dies with no error matters while it is being read.
  plan: (turn) =>
    plan(turn).flatMap((one) => {
      const isMidway = turn.points.some(({ at, stage }) => at === one.steps[0]!.at && stage === 'midway');
      return isMidway ? [one, { steps: [{ ...one.steps[0]!, stall: true }], rank: one.rank! + 1 }] : one;
    }),

  inWords: (delivery, { stall }) => `freezing the tab${stall ? ', with its connections silent,' : ''} at ${delivery}`,

  async play(stage) {
    const isSource = stage.step.kind === 'frame' && stage.step.at.service !== undefined;
    // What the page has to lose must not depend on whether it got to paint it.
    if (isSource) await stage.quiet('brief');
    await stage.tab('freeze');
    await stage.quiet();
    await stage.tab('thaw');
    // What a server sends to another is still held, so the page recovers in the middle of that work.
    await stage.quiet();
    for (let left = isSource ? PACED : 0; left > 0 && stage.queued() > 1; left--) {
      await stage.advance();
      await stage.quiet('brief');
    }
    await stage.release();
  },
};
