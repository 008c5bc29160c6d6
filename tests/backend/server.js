// A backend that tells all about itself, and misbehaves on request. Its flags: --stubborn ignores SIGTERM, --fork
// starts children that are hard to find, and --tls DIR serves https.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';

const { PORT, HOST = '127.0.0.1', HOLDFRAME_STATE_DIR, PID_FILE } = process.env;
const flags = process.argv.slice(2);
const notes = `${HOLDFRAME_STATE_DIR}/notes`;

const pids = [process.pid];
if (flags.includes('--fork')) {
  const idle = ['-c', 'trap "" TERM; exec sleep 600'];
  for (const options of [{}, { detached: true }]) pids.push(spawn('/bin/sh', idle, options).pid);
}
if (flags.includes('--hide')) pids.push(spawn('/bin/sleep', ['600'], { detached: true, env: {} }).pid);
if (PID_FILE) appendFileSync(PID_FILE, `${pids.join('\n')}\n`);

process.on('SIGTERM', () => {
  console.log('got SIGTERM');
  if (!flags.includes('--stubborn')) process.exit(0);
});

const routes = {
  '/me': (request) => ({ pids, env: process.env, cwd: process.cwd(), headers: request.headers }),
  '/notes': (request) => {
    if (request.method === 'POST') appendFileSync(notes, 'x');
    return existsSync(notes) ? readFileSync(notes, 'utf8') : '';
  },
  '/model': async () => (await fetch(`${process.env.MODEL}/me`)).json(),
  '/crash': () => {
    console.error('out of cheese');
    process.exit(3);
  },
};

async function answer(request, response) {
  if (request.url === '/login') {
    const cookie = `user=ada; Domain=${new URL(`http://${request.headers.host}`).hostname}; Path=/`;
    const location = `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}/home`;
    response.writeHead(303, { 'set-cookie': cookie, location }).end();
  } else if (request.url in routes) {
    const body = JSON.stringify(await routes[request.url](request));
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  } else {
    response.writeHead(request.url === '/sick' ? 503 : 200, { 'content-type': 'text/html' });
    response.end(`<!doctype html><h1>${request.headers.cookie ?? 'nobody'}</h1>`);
  }
}

const pem = (name) => readFileSync(`${flags.at(-1)}/${name}.pem`);
const server = flags.includes('--tls')
  ? https.createServer({ key: pem('key'), cert: pem('cert') }, answer)
  : http.createServer(answer);
server.listen(Number(PORT), HOST, () => console.log(`listening as ${process.pid}`));
