import { once } from 'node:events';
import { expect, test } from 'vitest';
import { writesIn } from '../../fixtures/oracles/traffic.js';
import { Client, createRig, SSE } from '../gateway/rig.js';

const ID = '0b9c2f1e-aaaa-4bbb-8ccc-0123456789ab';
const headers = { 'user-agent': 'Mozilla/5.0', 'sec-fetch-mode': 'cors', 'sec-fetch-site': 'same-origin' };

test.for([
  ['has undone it if the server went on with its model', true],
  ['has only tidied up if the server gave up too', false],
] as const)('a page that deletes a reply whose stream was cut %s', async ([, goesOn]) => {
  const { gateway, listeners, timeline, url, direct, next } = await createRig();
  const modelUrl = await listeners.open('model');
  listeners.forward('model', { url: direct, deployment: false });
  const stream = async (client: Client) => {
    const { response } = await next();
    response.writeHead(200, SSE).flushHeaders();
    await client.head;
    return { client, response };
  };

  await stream(new Client(`${url}/reply`, { method: 'POST', headers, body: ID }));
  const model = await stream(new Client(`${modelUrl}/generate`, { method: 'POST' }));
  const fromMs = timeline.now();
  await gateway.cut({ url: '/reply' });
  const cut = { action: 'cut', harsh: true, fromMs, toMs: timeline.now() };
  if (!goesOn) {
    model.client.request.destroy();
    await once(model.response, 'close');
  }
  const deletion = new Client(`${url}/messages/${ID}`, { method: 'DELETE', headers });
  (await next()).response.end();
  await deletion.closed;

  expect(writesIn(listeners.session.journal, [cut], String)).toMatchObject([
    { name: 'POST /reply', failed: true, undone: goesOn },
    { name: 'DELETE /messages/*' },
  ]);
});
