import { afterAll, beforeAll, expect, test } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import { createProject, type Project } from '../support/project.js';
import { JOURNEY, SECRET, SERVER } from './app.js';

const { port, release } = await claimPort();
afterAll(release);

let project: Project;
let listing: string;
let remarks: string;

beforeAll(async () => {
  project = createProject({
    'server.js': SERVER,
    'playwright.config.js': `export default {
      use: { baseURL: 'http://127.0.0.1:${port}' },
      webServer: { command: 'node server.js', port: ${port}, env: { PORT: '${port}' } },
    };`,
    'plain.spec.js': `import { test } from '@playwright/test';
      test('uses everything', async ({ page }) => { ${JOURNEY}
        throw new Error('Not ${SECRET}');
      });`,
  });
  const run = await project.holdframe(['traffic', 'plain']);
  expect(run.exitCode, run.all).toBe(0);
  [listing, remarks] = [run.stdout, run.stderr];
});

test('it lists the streams and requests of a plain spec, without ids, secrets, assets or raw control characters', () => {
  const steady = listing.split('\n\n').filter((block) => !block.includes('/socket.io/'));
  expect(steady.join('\n\n')).toMatchInlineSnapshot(`
    "// GET /api/chats/*/stream: sse stream, 1 heartbeat
    gateway.holdFrame({ url: '/api/chats/*/stream', json: { type: 'start' } }); // start ×1
    gateway.holdFrame({ url: '/api/chats/*/stream', event: 'token' }); // token ×3
    gateway.holdFrame({ url: '/api/chats/*/stream', event: /^row-/ }); // row-… ×1
    gateway.holdTerminal('/api/chats/*/stream'); // closing frame: finish ×1, [DONE] ×1

    // POST /api/generate: lines stream
    gateway.holdFrame({ method: 'POST', url: '/api/generate' }); // unnamed ×2
    gateway.holdTerminal({ method: 'POST', url: '/api/generate' }); // closing frame: unnamed ×1

    // GET /api/odd: lines stream, no closing frame
    gateway.holdFrame({ url: '/api/odd', event: \`it's "a" \\\\ */ name\` }); // it's "a" \\ */ name ×1
    gateway.holdFrame({ url: '/api/odd', event: 'line\\n\\u2028process.exit(1)' }); // line\\u000a\\u2028process.exit(1) ×1
    gateway.holdFrame({ url: '/api/odd', event: /^red/ }); // red… ×1
    gateway.holdFrame({ url: '/api/odd', event: '\\u202eevil \\u0023#[error]' }); // \\u202eevil \\u0023#[error] ×1
    gateway.holdFrame({ url: '/api/odd', event: /^for / }); // for … ×1

    // GET /live: websocket stream
    gateway.holdFrame({ url: '/live', event: 'join', from: 'client' }); // join ×1 from the client
    gateway.holdFrame({ url: '/live', event: 'presence' }); // presence ×1
    gateway.holdTerminal('/live'); // closing frame: done ×1

    // GET /api/feed: sse stream, no frame
    gateway.holdRequest('/api/feed');

    // POST /api/chats: 200 application/json
    gateway.holdResponse({ method: 'POST', url: '/api/chats' });

    // GET /api/chats: 200 application/json
    gateway.holdResponse({ method: 'GET', url: '/api/chats' });

    // GET /api/files/*: 200 application/json, * also matches /api/files/recent
    gateway.holdResponse('/api/files/*');

    // GET /api/files/recent: 200 application/json
    gateway.holdResponse('/api/files/recent');

    // GET /api/it's%1B[31m%0A: 200 application/json
    gateway.holdResponse("/api/it's%1B[31m%0A");

    // GET /api/hooks/**/fire: 200 application/json
    gateway.holdResponse('/api/hooks/**/fire');

    // GET http://127.0.0.1:*/v1/flags: 200
    gateway.holdResponse('http://127.0.0.1:*/v1/flags');"
  `);
});

// How many polls it takes before the upgrade is up to the clock.
test('the polls and the WebSocket of Socket.IO are one stream', () => {
  expect(listing.match(/^\/\/ GET \/socket\.io\/.*/gm)).toEqual([expect.stringContaining(': socket.io stream')]);
  for (const keys of ["event: 'open'", "event: 'typing'", "event: 'chat message', from: 'client'"]) {
    expect(listing).toContain(`gateway.holdFrame({ method: 'GET', url: '/socket.io/', ${keys} });`);
  }
});

test('a test that fails is named, and its traffic still counts', () => {
  expect(remarks).toMatch(/"uses everything" failed, so some traffic may be missing: .*Not \[redacted\]/);
});

test('each printed line, pasted into a spec, is reached in another run', async () => {
  const lines = listing.split('\n');
  project.write({
    'pasted.spec.js': `import { test } from 'holdframe';
      test('pasted', async ({ page, gateway }) => {
        const barriers = [];
        ${lines.map((line) => line.replace(/^gateway/, 'barriers[barriers.length] = $&')).join('\n')}
        const released = barriers.map((one) => one.reached({ timeoutMs: 100_000 }).then(() => one.release()));
        await Promise.all([...released, (async () => { ${JOURNEY} })()]);
        console.log(barriers.length, 'barriers were reached');
      });`,
  });

  const run = await project.playwright(['pasted', '--timeout=120000', '--reporter=list']);

  expect(run.exitCode, run.all).toBe(0);
  expect(run.stdout).toContain(`${lines.filter((line) => /^[^/]/.test(line)).length} barriers were reached`);
});
