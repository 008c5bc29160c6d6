// Optimistic edits over a polled list, with a clock, ages, random ids, skeletons and toasts.
const $ = (selector) => document.querySelector(selector);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

let saved;
/** Edits that the server has not confirmed. They are sent in order, and shown over what it last said. */
const edits = [];
let sending = Promise.resolve();
/** Goes up whenever a list that was asked for earlier may be out of date. */
let version = 0;
const rows = new Map();

function applied(tasks, { id, ...change }) {
  const isNew = !tasks.some((task) => task.id === id) && change.title;
  return isNew
    ? [...tasks, { id, ...change }].slice(-12)
    : tasks.map((it) => (it.id === id ? { ...it, ...change } : it));
}

function rowOf({ id, title }) {
  const box = make('input', { type: 'checkbox', ariaLabel: title });
  box.onchange = () => edit('PATCH', `/api/tasks/${id}`, { id, done: box.checked });
  const row = make('li');
  row.append(box, make('span', { textContent: title }), make('code', { textContent: id.slice(0, 8) }), make('small'));
  return row;
}

function render() {
  $('#clock').textContent = new Date().toLocaleString();
  if (!saved) return $('ul').replaceChildren(...[1, 2, 3].map(() => make('div', { className: 'bone' })));
  const tasks = edits.reduce(applied, saved);
  const shown = tasks.map((task) => {
    const row = rows.get(task.id) ?? rows.set(task.id, rowOf(task)).get(task.id);
    const seconds = Math.round((Date.now() - task.at) / 1000);
    const age = seconds < 2 ? 'just now' : `${seconds} seconds ago`;
    row.firstChild.checked = task.done;
    row.lastChild.textContent = edits.some(({ id }) => id === task.id) ? 'Saving…' : age;
    return row;
  });
  if (shown.length === 0 || shown.some((row, index) => $('ul').children[index] !== row))
    $('ul').replaceChildren(...shown);
  while ($('ul').children.length > shown.length) $('ul').lastChild.remove();
  $('#left').textContent = `${tasks.filter(({ done }) => !done).length} left to do`;
}

function toast(textContent) {
  const note = $('.corner').appendChild(make('div', { textContent }));
  setTimeout(() => note.remove(), 2500);
}

function edit(method, url, change) {
  edits.push(change);
  render();
  sending = sending.then(async () => {
    const init = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(change) };
    const response = await fetch(url, init).catch(() => undefined);
    version++;
    edits.shift();
    if (response?.ok && saved) saved = applied(saved, change);
    toast(response?.ok ? 'Saved' : 'That could not be saved');
    render();
  });
}

async function refresh() {
  const asked = ++version;
  try {
    const response = await fetch('/api/tasks');
    const tasks = await response.json();
    if (asked === version) saved = tasks;
  } catch {
    // The next poll asks again.
  }
  render();
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, 1500);
}

$('form').onsubmit = (event) => {
  event.preventDefault();
  edit('POST', '/api/tasks', { id: crypto.randomUUID(), title: $('form input').value, done: false, at: Date.now() });
  event.target.reset();
};
document.onvisibilitychange = () => document.hidden || refresh();
setInterval(render, 1000);
render();
void poll();
