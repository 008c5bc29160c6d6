import express, { type Request } from 'express';
import type { ActiveStream, EventPage, Question } from '../shared/protocol.js';
import { addChat, findAgent, findSession, listAgents, removeAgent } from './agents.js';
import type { Session } from './session.js';
import { streamReply } from './stream.js';

const HISTORY_PAGE = 50;
const CHECKPOINT_PARTS = 20;
/** A chat's id becomes part of a file name. */
const ID = /^[\w-]{1,64}$/;
const TEXT = /\S/;

export const api = express.Router().use(express.json());

api.get('/agents', (_, response) => response.json(listAgents()));

api.post('/agents/:agent/chats', (request, response) => {
  const agent = findAgent(request.params.agent) ?? refuse(404, 'This agent has been removed.');
  addChat(agent, { id: field(request, 'id', ID), title: field(request, 'title', TEXT) });
  response.sendStatus(201);
});

api.delete('/agents/:agent', async (request, response) => {
  const agent = findAgent(request.params.agent);
  if (agent && !(await removeAgent(agent))) refuse(409, `${agent.name} still has chats that are not archived.`);
  response.sendStatus(204);
});

api.get('/chats/:chat/messages', (request, response) => {
  const { messages } = sessionOf(request);
  const before = messages.findIndex(({ id }) => id === request.query.before);
  response.json(messages.slice(0, before < 0 ? undefined : before).slice(-HISTORY_PAGE));
});

api.delete('/chats/:chat/messages/:id', (request, response) => {
  response.json({ deleted: sessionOf(request).deleteReply(request.params.id) });
});

// Starts a generation, and streams it in the response.
api.post('/chats/:chat/reply', (request, response) => {
  const [session, question] = [sessionOf(request), questionOf(request)];
  session.start(question);
  streamReply(session, question.replyId, response);
});

// Starts a turn in the background, once however often it is asked.
api.post('/chats/:chat/turns', (request, response) => {
  const [session, question] = [sessionOf(request), questionOf(request)];
  if (!session.messages.some(({ id }) => id === question.id)) session.start(question);
  response.sendStatus(202);
});

api.get('/chats/:chat/streams', (request, response) => {
  const { live } = sessionOf(request);
  const checkpoint = live?.parts.slice(0, live.parts.length - (live.parts.length % CHECKPOINT_PARTS)) ?? [];
  response.json((live ? [{ id: live.id, checkpoint }] : []) satisfies ActiveStream[]);
});

api.get('/chats/:chat/streams/:id', (request, response) => {
  streamReply(sessionOf(request), request.params.id, response);
});

api.get('/chats/:chat/events', (request, response) => {
  const { id, events } = sessionOf(request).log;
  const since = Number(request.query.since ?? -1);
  response.json({ log: id, index: events.length - 1, events: events.slice(since + 1) } satisfies EventPage);
});

api.post('/chats/:chat/stop', (request, response) => {
  sessionOf(request).stop();
  response.sendStatus(204);
});

api.post('/chats/:chat/reset', (request, response) => {
  sessionOf(request).reset();
  response.sendStatus(204);
});

function sessionOf(request: Request<{ chat: string }>): Session {
  return findSession(request.params.chat) ?? refuse(404, 'There is no such chat.');
}

function questionOf(request: Request): Question {
  const [id, replyId] = [field(request, 'id', ID), field(request, 'replyId', ID)];
  return { role: 'user', id, replyId, text: field(request, 'text', TEXT) };
}

function field(request: Request, name: string, pattern: RegExp): string {
  const value = (request.body as Record<string, unknown> | undefined)?.[name];
  return typeof value === 'string' && pattern.test(value) ? value : refuse(400, `\`${name}\` must match ${pattern}.`);
}

function refuse(status: number, message: string): never {
  throw Object.assign(new Error(message), { status });
}
