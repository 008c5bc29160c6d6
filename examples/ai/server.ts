import { EventEmitter, once } from 'node:events';
import { createUIMessageStream, pipeUIMessageStreamToResponse, type UIMessageChunk } from 'ai';
import express, { type Response } from 'express';
import { page, questionForm, serve } from '../shared/server.js';
import { words } from '../shared/words.js';

const answer = 'Tides rise and fall because the Moon pulls harder on the near side of the Earth than on the far side.';

/** Each chat's latest reply. It is generated whether or not anyone is reading, so a reader can come back. */
const replies = new Map<string, UIMessageChunk[]>();
const progress = new EventEmitter();

async function generate(chunks: UIMessageChunk[]): Promise<void> {
  const add = (...more: UIMessageChunk[]): void => {
    chunks.push(...more);
    progress.emit('chunk');
  };
  add({ type: 'start', messageId: crypto.randomUUID() }, { type: 'text-start', id: 'text' });
  for await (const delta of words(answer)) add({ type: 'text-delta', id: 'text', delta });
  add({ type: 'text-end', id: 'text' }, { type: 'finish' });
}

function streamFrom(cursor: number, chunks: UIMessageChunk[], response: Response): void {
  const stream = createUIMessageStream({
    async execute({ writer }) {
      for (;;) {
        for (const chunk of chunks.slice(cursor)) writer.write(chunk);
        if (chunks.at(-1)?.type === 'finish') return;
        cursor = chunks.length;
        await once(progress, 'chunk');
      }
    },
  });
  void pipeUIMessageStreamToResponse({ response, stream });
}

const { app } = serve();

app.get('/', (_request, response) => void response.send(page('Ask anything', questionForm)));

app.post('/api/chat', express.json(), (request, response) => {
  const chunks: UIMessageChunk[] = [];
  replies.set(request.body.id, chunks);
  void generate(chunks);
  streamFrom(0, chunks, response);
});

app.get('/api/chat/:id/stream', (request, response) => {
  const chunks = replies.get(request.params.id);
  if (chunks) streamFrom(Number(request.query.cursor), chunks, response);
  else response.sendStatus(204);
});
