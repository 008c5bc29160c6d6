import { setTimeout as sleep } from 'node:timers/promises';
import { pick, serve } from '../serve.js';

const GOODS = ['Teekanne', 'Teetasse', 'Teller', 'Kaffeemühle', 'Käsehobel', 'Kerze'];
const STEPS = ['Zahlung geprüft', 'Paket gepackt', 'Paket ist unterwegs'];
const orders = new Map();

const { app } = serve(4103);
app.get('/api/home', (_request, response) => {
  const suggested = GOODS.toSorted(() => Math.random() - 0.5).slice(0, 3);
  response.json({ tip: pick(['Heute portofrei', 'Neu im Sortiment', 'Schön, dass du da bist']), suggested });
});
app.get('/api/goods', async ({ query }, response) => {
  await sleep(Math.random() * 60);
  response.json(GOODS.filter((name) => name.toLowerCase().startsWith(query.q.toLowerCase())));
});
app.post('/api/orders', (request, response) => {
  const key = request.get('idempotency-key');
  if (!orders.has(key)) orders.set(key, Math.random().toString(36).slice(2, 7).toUpperCase());
  response.json({ number: orders.get(key) });
});
app.get('/api/progress', async (request, response) => {
  response.type('text/event-stream').write('retry: 1000\n\n');
  for (let step = Number(request.get('last-event-id') ?? 0); step < STEPS.length; step++) {
    await sleep(80);
    response.write(`id: ${step + 1}\ndata: ${STEPS[step]}\n\n`);
  }
  response.end('event: done\ndata: {}\n\n');
});
app.post('/api/views', (_request, response) => response.sendStatus(204));
