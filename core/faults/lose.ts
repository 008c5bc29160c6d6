import { HARSH, ranked, type Fault } from './fault.js';

export const lose: Fault = {
  summary: 'lose a response after the server has acted',
  kinds: ['response'],
  traits: HARSH,
  atOnce: true,
  // A later wave asks because of what an earlier one said, as a recovery does.
  plan: ranked(({ kind, edge, request, write, wave }) =>
    kind !== 'response' || !edge ? undefined : !request.ofPage ? 5 : write || wave > 1 ? 1 : 3,
  ),
  inWords: (delivery) => `losing ${delivery}`,
  play: (stage) => stage.cut(),
};
