/// <reference types="vite/client" />
import { element, onSubmit, setStatus } from '../../shared/dom.js';
import '../../shared/style.css';
import type { Account } from '../api.js';

const api: string = import.meta.env.VITE_API_URL;
const reply = element('[role=log]');

async function post(path: string, body: object): Promise<Response> {
  const response = await fetch(api + path, {
    method: 'POST',
    credentials: 'include',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

async function showAccount(): Promise<void> {
  const response = await fetch(`${api}/account`, { credentials: 'include' });
  element('#login').hidden = response.ok;
  element('#ask').hidden = !response.ok;
  if (!response.ok) return;
  const { name, lastReply }: Account = await response.json();
  element('#user').textContent = `Signed in as ${name}`;
  reply.textContent = lastReply;
}

onSubmit(async (name) => {
  await post('/login', { name });
  await showAccount();
}, '#login');

onSubmit(async (question) => {
  reply.replaceChildren();
  setStatus('Answering…', 'busy');
  const { body } = await post('/questions', { question });
  await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: (text) => reply.append(text) }));
  setStatus('Done', 'good');
}, '#ask');

await showAccount();
