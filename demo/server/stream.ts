import type { Response } from 'express';
import { partsOf } from '../shared/messages.js';
import type { Question, TurnEvent } from '../shared/protocol.js';
import { frameOf } from '../shared/sse.js';
import type { Session } from './session.js';

/** Streams one reply, live or saved. The run goes on if the reader leaves. */
export function streamReply(session: Session, id: string, response: Response): void {
  const { live, messages } = session;
  const question = messages.find((message): message is Question => message.role === 'user' && message.replyId === id);
  const isSaved = messages.some((message) => message.id === id);
  if (!question || (live?.id !== id && !isSaved)) return void response.sendStatus(404);

  const leave = (): void => {
    session.off('event', send).off('abandoned', leave);
    response.end();
  };
  const send = (event: TurnEvent): void => {
    response.write(frameOf(event));
    if (event.type === 'done') leave();
  };
  const parts = live?.id === id ? live.parts : partsOf(messages, id);
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
  response.write('retry: 250\n');
  send({ type: 'start', id, question, parts });
  if (live?.id !== id) return send({ type: 'done', id, parts });
  session.on('event', send).on('abandoned', leave);
  response.on('close', leave);
}
