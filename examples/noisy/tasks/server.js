// Keeps its tasks in a file, so each run of a test finds those of the runs before.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { serve } from '../serve.js';

const file = `dist/tasks-${process.env.PORT ?? ''}.json`;
const tasks = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
mkdirSync('dist', { recursive: true });

function save(response) {
  writeFileSync(`${file}.new`, JSON.stringify(tasks));
  renameSync(`${file}.new`, file);
  response.sendStatus(204);
}

const { app } = serve(4101);
app.get('/api/tasks', (_request, response) => response.json(tasks.slice(-12)));
app.post('/api/tasks', ({ body }, response) => {
  if (!tasks.some(({ id }) => id === body.id)) tasks.push(body);
  save(response);
});
app.patch('/api/tasks/:id', ({ body, params }, response) => {
  Object.assign(tasks.find(({ id }) => id === params.id) ?? {}, body);
  save(response);
});
