import { KINDS } from '../trace/step.js';
import { atMoments, HARSH, type Fault } from './fault.js';

export const offline: Fault = {
  summary: 'hold a delivery, take the tab offline, and bring it back once quiet',
  kinds: KINDS,
  traits: HARSH,
  pausesTest: true,
  plan: atMoments({ midway: 3, end: 5, write: 4, answer: 3, read: 6 }),
  inWords: (delivery) => `going offline at ${delivery}`,

  async play(stage) {
    await stage.tab('offline');
    await stage.quiet();
    await stage.tab('online');
    await stage.quiet();
    await stage.release();
  },
};
