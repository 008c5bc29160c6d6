import { together, type Fault } from './fault.js';

export const repeat: Fault = {
  summary: 'hold an answer, and make the last click, Enter or scroll again',
  kinds: ['response', 'frame'],
  traits: ({ kind }) => ({ user: 'more', reorders: kind === 'request' || undefined }),
  pausesTest: true,

  plan({ action, points }) {
    if (!action || !['click', 'enter', 'scroll'].includes(action.by)) return [];
    // To follow a link twice only loads its page again.
    const own = points.filter(
      ({ request, write, polled }) => request.ofPage && !polled && (request.resource === 'data' || write),
    );
    const answers = own.filter(({ kind, request }) => kind === 'response' && request.stream !== 'lasting');
    const pushed = own.filter(({ kind, stage, at }) => kind === 'frame' && stage !== 'midway' && at.from !== 'client');
    const wasSent = own.some(({ at }) => at.from === 'client');
    const held = answers.find(({ write }) => write) ?? answers[0] ?? (wasSent ? pushed[0] : undefined);
    return together(held ? [held] : []);
  },

  inWords: (delivery, _, told = 'acted') =>
    `the user ${told.replace(/ again$/, '')} twice before ${delivery} had arrived`,

  async play(stage) {
    await stage.quiet('brief');
    await stage.actAgain();
    await stage.quiet('brief');
    await stage.release();
  },

  async calmly(stage) {
    await stage.release();
    await stage.quiet();
    await stage.actAgain();
  },
};
