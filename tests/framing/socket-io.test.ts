import http from 'node:http';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { expect, onTestFinished, test } from 'vitest';
import { BRIEFLY, createRig, messageOf } from '../gateway/rig.js';

async function chat(transport: string) {
  const server = http.createServer();
  new Server(server).of('/chat').on('connection', (socket) =>
    socket.on('ask', (question, acknowledge) => {
      acknowledge({ asked: question });
      socket.emit('todo', { n: 1, done: true });
      socket.emit('todo', { n: 2, done: true });
      socket.emit('moved', 'a', 'b');
      socket.emit('done');
    }),
  );
  const { gateway, url } = await createRig({ server });
  const socket = io(`${url}/chat`, { transports: [transport], reconnection: false, forceNew: true });
  onTestFinished(() => void socket.close());
  const heard: unknown[][] = [];
  socket.onAny((...message) => heard.push(message));
  const ask = () => Promise.all([socket.emitWithAck('ask', 'why'), new Promise((end) => socket.on('done', end))]);
  return { gateway, heard, ask };
}

test.each(['websocket', 'polling'])('over %s, a message matches by its event and its payload', async (transport) => {
  const { gateway, heard, ask } = await chat(transport);
  const barriers = [
    gateway.holdFrame({ event: 'ack', json: { asked: 'why' } }),
    gateway.holdFrame({ event: 'todo', json: { n: 2 } }),
    gateway.holdFrame({ event: 'moved', json: ['b'] }),
    gateway.holdTerminal('/socket.io/'),
  ];
  const asked = ask();
  const held = [];
  for (const barrier of barriers) {
    held.push((await barrier.reached()).json);
    expect(heard).not.toContainEqual(['done']);
    await barrier.release();
  }
  await asked;
  expect(held).toEqual([{ asked: 'why' }, { n: 2, done: true }, ['a', 'b'], undefined]);
  expect(heard.map(([event]) => event)).toEqual(['todo', 'todo', 'moved', 'done']);
});

test('a name that an error shows can be given as `event`, in both directions', async () => {
  const { gateway, ask } = await chat('websocket');
  await ask();
  expect(await messageOf(gateway.holdFrame({ event: 'finished' }).reached(BRIEFLY))).toContain('done ×1');
  expect(gateway.frames({ event: 'done' }).map(({ text }) => text)).toEqual(['42/chat,["done"]']);
  expect(gateway.frames({ event: 'ask', from: 'client', json: 'why' })).toHaveLength(1);
});

test('a packet cannot be dropped from a poll, and a match by URL alone leaves polls alone', async () => {
  const { gateway, ask } = await chat('polling');
  gateway.holdFrame('/socket.io/', { optional: true });
  const done = gateway.holdFrame({ event: 'done' });
  const asked = ask();
  await expect(done.drop()).rejects.toThrow('a poll that no server sends. Use cut().');
  await done.release();
  await asked;
});
