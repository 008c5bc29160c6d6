import { setTimeout as delay } from 'node:timers/promises';
import { initTRPC } from '@trpc/server';
import { createExpressMiddleware } from '@trpc/server/adapters/express';
import { z } from 'zod';
import { page, serve } from '../shared/server.js';

const departures = ['07:15', '09:40', '12:05', '15:30', '18:55'];

const trpc = initTRPC.create();
const router = trpc.router({
  trains: trpc.procedure.input(z.string()).query(async function* ({ input }) {
    for (const time of departures) {
      yield `${time} to ${input}`;
      await delay(80);
    }
  }),
});

export type Router = typeof router;

const { app } = serve();

app.use('/trpc', createExpressMiddleware({ router }));

app.get('/', (_request, response) => {
  const body = `
    <form><input aria-label="Destination" required><button>Search</button></form>
    <ul></ul>
    <p role="status"></p>`;
  response.send(page('Find a train', body));
});
