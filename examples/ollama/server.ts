import { page, questionForm, serve } from '../shared/server.js';
import { words } from '../shared/words.js';

const line = (content: string, done: boolean): string =>
  `${JSON.stringify({ model: 'stand-in', message: { role: 'assistant', content }, done })}\n`;

const { app } = serve();

app.get('/', (_request, response) => void response.send(page('Ask the chef', questionForm)));

// Ollama's chat endpoint: one line of JSON for each piece of the reply.
app.post('/api/chat', async (_request, response) => {
  response.type('application/x-ndjson');
  for await (const word of words('Crème brûlée, naturally.')) response.write(line(word, false));
  response.end(line('', true));
});
