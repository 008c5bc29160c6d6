import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import express, { type Response } from 'express';
import { page, serve, subscribe } from '../shared/server.js';

const menu = ['Pumpkin soup', 'Fish pie', 'Apple tart'];
// Orders outlast a restart, so that a missing one is the page's fault.
const ledger = join(process.env.HOLDFRAME_STATE_DIR ?? '.', 'orders.txt');
const saved = existsSync(ledger) ? readFileSync(ledger, 'utf8').trimEnd().split('\n') : [];
const orders = ['Fish pie', ...saved];
const screens = new Set<Response>();

const rows = (): string => orders.map((dish, index) => `<li>${dish} <small>order ${index + 1}</small></li>`).join('');

const { app } = serve();

app.get('/', (_request, response) => {
  const body = `
    <form hx-post="/orders" hx-swap="none">
      <input name="dish" aria-label="Dish" list="menu" required><button disabled>Order</button>
      <datalist id="menu">${menu.map((dish) => `<option>${dish}</option>`).join('')}</datalist>
    </form>
    <div hx-ext="sse" sse-connect="/events"><ul sse-swap="orders">${rows()}</ul></div>
    <p role="alert"></p><p role="status"></p>`;
  response.send(page('Kitchen orders', body));
});

// Every event carries the whole board, so a screen that reconnects has missed nothing.
const sendBoard = (screen: Response): boolean => screen.write(`event: orders\ndata: ${rows()}\n\n`);

app.get('/events', (_request, response) => {
  subscribe(response, screens);
  sendBoard(response);
});

app.post('/orders', express.urlencoded(), (request, response) => {
  const dish = menu.find((item) => item === request.body?.dish);
  if (!dish) return void response.status(422).send('Not on the menu');
  appendFileSync(ledger, `${dish}\n`);
  orders.push(dish);
  screens.forEach(sendBoard);
  response.sendStatus(204);
});
