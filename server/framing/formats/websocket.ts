import type { Format } from '../../model/format.js';
import { BARE_ENDING } from '../conventions.js';
import { namedByJson } from '../fields.js';
import { readPacket } from './socket-io.js';

export const websocket: Format = {
  name: 'websocket',
  applies: ({ socket }) => socket,
  shape: 'stream',
  read(bytes) {
    const text = bytes.toString();
    // Socket.IO events can be told by their look, where the address does not give them away.
    return /^42(\/[^,]*,)?\d*\["/.test(text) ? readPacket(text) : namedByJson(text);
  },
  isLast: ({ text }) => BARE_ENDING.test(text.toUpperCase()) || undefined,
  // Engine.IO's ping and pong.
  isHeartbeat: ({ text }) => text === '2' || text === '3',
};
