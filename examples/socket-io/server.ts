import { Server } from 'socket.io';
import { page, serve } from '../shared/server.js';

/** What the page may send. Each is acknowledged with the whole list. */
export interface Requests {
  list: (acknowledge: (tasks: string[]) => void) => void;
  add: (task: string, acknowledge: (tasks: string[]) => void) => void;
}

// A set, so that adding a task twice is harmless.
const tasks = new Set(['Renew the passport']);

const { app, server } = serve();

app.get('/', (_request, response) => {
  const body = `
    <form><input aria-label="Task" required><button>Add</button></form>
    <ul></ul>
    <p role="status"></p>`;
  response.send(page('Shared tasks', body));
});

new Server<Requests>(server, { serveClient: false }).on('connection', (socket) => {
  socket.on('list', (acknowledge) => acknowledge([...tasks]));
  socket.on('add', (task, acknowledge) => acknowledge([...tasks.add(task)]));
});
