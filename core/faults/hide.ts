import { KINDS } from '../trace/step.js';
import { isData, together, type Fault } from './fault.js';

export const hide: Fault = {
  summary: 'hold a delivery, hide the tab and show it again',
  kinds: KINDS,
  traits: () => ({ user: 'more' }),
  pausesTest: true,
  needsDevTools: true,

  // In the middle of a stream, or else while a write is on its way, where the page listens for that.
  plan({ points, minds }) {
    const own = points.filter(isData);
    const held =
      own.find(({ stage }) => stage === 'midway') ??
      own.find(({ kind, write }) => minds && kind === 'request' && write);
    return together(held ? [held] : []);
  },

  inWords: (delivery) => `hiding the tab at ${delivery}`,

  // A frame comes while nothing is painted. The rest stays held, so that a refresh on coming back overtakes it.
  async play(stage) {
    await stage.tab('hide');
    if (stage.step.kind === 'frame') await stage.advance();
    await stage.quiet('brief');
    await stage.tab('show');
    await stage.quiet('brief');
    await stage.release();
  },

  async calmly(stage) {
    await stage.release();
    await stage.quiet();
    await stage.tab('hide');
    await stage.tab('show');
  },
};
