import { io, type Socket } from 'socket.io-client';
import { element, listItem, onSubmit, setStatus } from '../shared/dom.js';
import type { Requests } from './server.js';

const socket: Socket<Record<string, never>, Requests> = io({ transports: ['websocket'], reconnectionDelay: 200 });

function show(tasks: string[]): void {
  element('ul').replaceChildren(...tasks.map(listItem));
}

socket.on('connect', () => socket.emit('list', show));

onSubmit(async (task) => {
  setStatus('Saving…', 'busy');
  const add = (): Promise<string[]> => socket.emitWithAck('add', task);
  // After a disconnection the second try waits in the socket's buffer until it has reconnected.
  show(await add().catch(add));
  setStatus('Saved', 'good');
});
