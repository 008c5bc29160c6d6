import type { Response } from 'express';
import { page, serve, subscribe } from '../shared/server.js';

const tickets = [
  { title: 'Invoice is missing', text: 'The March invoice never arrived. Could you send it again?', read: true },
  { title: 'Printer is offline', text: 'The second-floor printer has shown “offline” since Monday.', read: false },
  { title: 'Badge stopped working', text: 'My badge no longer opens the side door.', read: false },
];
const lists = new Set<Response>();

const { app } = serve();

app.get('/', (_request, response) => {
  const rows = tickets.map(
    ({ title, read }, id) => `<li><a href="/tickets/${id}">${title}</a> <small>${read ? 'read' : 'new'}</small></li>`,
  );
  // Opening a ticket marks it as read, so hovering must not fetch it.
  const body = `
    <ul data-turbo-prefetch="false">${rows.join('')}</ul>
    <turbo-stream-source src="/updates"></turbo-stream-source>`;
  response.send(page('Support inbox', body));
});

app.get('/updates', (_request, response) => subscribe(response, lists));

app.get('/tickets/:id', (request, response) => {
  const ticket = tickets[Number(request.params.id)];
  if (!ticket) return void response.sendStatus(404);
  response.send(page(ticket.title, `<p role="log">${ticket.text}</p><a href="/">Back to the inbox</a>`));

  // As a background job would: mark it as read, and have every open inbox refresh itself.
  setTimeout(() => {
    ticket.read = true;
    for (const list of lists) list.write('data: <turbo-stream action="refresh"></turbo-stream>\n\n');
  }, 400);
});
