import { HARSH, ranked, type Fault } from './fault.js';

/** A request gets a 503. At the response that opens a subscription, the stream drops and its reconnect gets a 502. */
export const status: Fault = {
  summary: 'answer a request with a 503, or a reconnect with a 502',
  kinds: ['request', 'response'],
  traits: HARSH,
  pausesTest: true,

  plan: ranked(({ kind, edge, write, request: { ofPage, stream } }) => {
    if (!edge || kind === 'frame') return undefined;
    if (kind === 'response') return ofPage && stream === 'lasting' ? 1 : undefined;
    return !ofPage ? 6 : write || stream ? 3 : 5;
  }),

  inWords: (delivery, { kind }) =>
    `${kind === 'request' ? 'answering with a 503' : 'giving a 502 to the reconnect after'} ${delivery}`,

  async play(stage) {
    if (stage.step.kind === 'request') return stage.respond(503);
    await stage.release();
    await stage.quiet();
    await stage.refuseReconnect(502);
  },
};
