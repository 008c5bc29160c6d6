import { atMoments, type Fault } from './fault.js';

const plan = atMoments({ start: 5, midway: 3, end: 4 });

export const reload: Fault = {
  summary: 'reload the page in the middle of a stream',
  kinds: ['frame'],
  traits: () => ({ harsh: true, forgets: 'page' }),
  pausesTest: true,
  // What the old page sent would reach the server behind the back of the new one, which cannot know of it.
  plan: (turn) =>
    plan({ ...turn, points: turn.points.filter(({ kind, at }) => kind === 'frame' && at.from !== 'client') }),
  inWords: (delivery) => `reloading at ${delivery}`,

  async play(stage) {
    await stage.quiet('brief');
    await stage.tab('reload');
    await stage.quiet();
    await stage.release();
  },
};
