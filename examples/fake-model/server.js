import { join } from 'node:path';
import express from 'express';
import OpenAI from 'openai';

// Reads OPENAI_BASE_URL and OPENAI_API_KEY. Without the first, it would call the real, paid service.
const openai = new OpenAI();

express()
  .get('/', (_request, response) => response.sendFile(join(process.cwd(), 'index.html'), { dotfiles: 'allow' }))
  .post('/ask', express.text(), async (request, response) => {
    const messages = [{ role: /** @type {const} */ ('user'), content: String(request.body) }];
    const chunks = await openai.chat.completions.create({ model: 'gpt-4o-mini', messages, stream: true });
    response.type('text/plain').set('x-content-type-options', 'nosniff');
    for await (const chunk of chunks) response.write(chunk.choices[0]?.delta.content ?? '');
    response.end();
  })
  .listen(Number(process.env.PORT), '127.0.0.1');
