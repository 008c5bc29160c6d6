import path from 'node:path';
import express, { type ErrorRequestHandler } from 'express';
import { api } from './routes.js';

const root = path.join(path.dirname(process.argv[1]!), 'public');
const port = Number(process.env.PORT ?? 4000);

const explain: ErrorRequestHandler = (error: Error & { status?: number }, _request, response, _next) => {
  if (!error.status) console.error(error);
  const { status = 500, message } = error;
  response.status(status).type('text').send(message);
};

express()
  // The API's answers change from one moment to the next, so none is ever a 304.
  .set('etag', false)
  .use('/api', api)
  .use(express.static(root))
  .get(['/agents', '/chats/:chat'], (_, response) => response.sendFile('index.html', { root }))
  .use(explain)
  .listen(port, '127.0.0.1', (error) => {
    if (error) throw error;
    console.log(`The chat is listening on http://127.0.0.1:${port}`);
  });
