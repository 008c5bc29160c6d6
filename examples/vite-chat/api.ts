import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import cookieSession from 'cookie-session';
import cors from 'cors';
import express from 'express';
import OpenAI from 'openai';

export interface Account {
  name: string;
  lastReply: string;
}

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}.`);
  return value;
}

const file = join(setting('DATA_DIR'), 'replies.json');
const lastReplies = new Map<string, string>(existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : []);
// Reads OPENAI_BASE_URL and OPENAI_API_KEY.
const openai = new OpenAI();

const app = express().use(
  cors({ origin: setting('WEB_ORIGIN'), credentials: true }),
  cookieSession({ secret: setting('SESSION_SECRET'), sameSite: 'lax' }),
  express.json(),
);

app.post('/login', (request, response) => {
  request.session = { name: String(request.body.name) };
  response.sendStatus(204);
});

app.use((request, response, next) => {
  response.locals.name = request.session?.name;
  if (response.locals.name) next();
  else response.sendStatus(401);
});

app.get('/account', (_request, response) => {
  const { name } = response.locals;
  response.json({ name, lastReply: lastReplies.get(name) ?? '' } satisfies Account);
});

app.post('/questions', async (request, response) => {
  const chunks = await openai.chat.completions.create({
    model: 'stand-in',
    messages: [{ role: 'user', content: String(request.body.question) }],
    stream: true,
  });
  response.type('text/plain').set('x-content-type-options', 'nosniff');
  let reply = '';
  for await (const chunk of chunks) {
    const text = chunk.choices[0]?.delta.content ?? '';
    reply += text;
    response.write(text);
  }
  writeFileSync(file, JSON.stringify([...lastReplies.set(response.locals.name, reply)]));
  response.end();
});

app.listen(Number(setting('PORT')), '127.0.0.1');
