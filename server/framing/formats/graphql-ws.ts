import type { Format } from '../../model/format.js';
import { keysOf, namedByJson } from '../fields.js';

/** Both the graphql-ws protocol and that of the older subscriptions-transport-ws. */
export const graphqlWs: Format = {
  name: 'graphql-ws',
  applies: ({ socket, headers }) => socket && /^graphql-(transport-)?ws$/.test(headers['sec-websocket-protocol'] ?? ''),
  shape: 'stream',
  read(bytes) {
    const fields = namedByJson(bytes.toString());
    const { id, payload } = keysOf(fields.json);
    return { ...fields, id: typeof id === 'string' ? id : undefined, payloads: [payload] };
  },
  isLast: ({ event }) => event === 'complete' || event === 'error',
};
