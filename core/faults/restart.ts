import { KINDS } from '../trace/step.js';
import { atMoments, type Fault } from './fault.js';

const plan = atMoments({ start: 5, midway: 3, end: 4, write: 2, answer: 3, read: 5 });

export const restart: Fault = {
  summary: 'hold a delivery, and restart the backend',
  kinds: KINDS,
  traits: () => ({ harsh: true, forgets: 'server' }),
  pausesTest: true,

  // Where the page calls a service, that is its backend. Where the app does, the service is a third party.
  plan: (turn) =>
    plan(turn).map(({ steps: [step], rank }) => {
      const isBackend = turn.points.some(
        ({ at, request }) => at === step!.at && request.ofPage && !/[.:]/.test(at.service ?? ''),
      );
      return { steps: [{ ...step!, service: isBackend ? step!.at.service : undefined }], rank };
    }),

  inWords: (delivery, { service = 'the backend' }) => `restarting ${service} at ${delivery}`,

  // The server is dead for as long as the page has something to try.
  async play(stage) {
    await stage.quiet();
    await stage.backend('stop');
    await stage.quiet();
    await stage.backend('start');
    await stage.release();
  },
};
