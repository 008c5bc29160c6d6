import { HARSH, ranked, type Fault } from './fault.js';

export const cut: Fault = {
  summary: 'cut a stream at a frame',
  kinds: ['frame'],
  traits: HARSH,
  atOnce: true,

  plan: ranked(({ kind, request, stage, edge }) => {
    if (kind !== 'frame') return undefined;
    if (!request.ofPage) return stage && 5;
    return stage ? { start: 3, midway: 1, end: 1 }[stage] : edge ? 4 : undefined;
  }),

  inWords: (delivery) => `cutting the stream at ${delivery}`,
  play: (stage) => stage.cut(),
};
