import { once } from 'node:events';
import http from 'node:http';
import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { Client, createRig, event, events } from './rig.js';

test('too much held fails the test at once', async () => {
  const { gateway, stream, aborted } = await createRig({ limits: { heldBytes: 1000 } });
  gateway.holdFrame('/events');
  const { client, server } = await stream();
  server.write(event('x'.repeat(100)).repeat(20));
  expect((await aborted()).message).toMatch(
    /GET \/events: over the gateway's heldBytes limit of 1000 bytes\. Release sooner/,
  );
  expect(await client.closed).toBe('error');
});

test.each(['', '\n\n'])('a frame that is too large fails the test, ended or not: %j', async (ending) => {
  const { stream, aborted } = await createRig({ limits: { frameBytes: 1000 } });
  const { client, server } = await stream();
  server.write(events('small').repeat(200));
  await client.upTo(events('small').repeat(200));
  server.write(`data: ${'x'.repeat(1000)}${ending}`);
  expect((await aborted()).message).toContain("One frame on GET /events: over the gateway's frameBytes limit");
});

test('a body that inflates too far fails the test that reads it', async () => {
  const { gateway, url, aborted } = await createRig({
    limits: { inflatedBytes: 1000 },
    handler: (_, response) => response.setHeader('content-encoding', 'gzip').end(zlib.gzipSync(Buffer.alloc(5000))),
  });
  gateway.holdResponse({ text: 'x' });
  expect(await new Client(url).closed).toBe('end');
  expect((await aborted()).message).toContain('inflatedBytes limit');
});

test('too many requests fail the test', async () => {
  const { url, aborts } = await createRig({ limits: { journalRequests: 2 }, handler: (_, response) => response.end() });
  for (let n = 0; n < 3; n++) await new Client(url).closed;
  expect(aborts.map(({ message }) => message)).toEqual([expect.stringContaining('journalRequests limit of 2')]);
});

test('the journal drops its oldest bodies, and says so when asked for them', async () => {
  const { gateway, url, stream, next, aborts } = await createRig({ limits: { journalBytes: 3000 } });
  const client = new Client(`${url}/save`, { method: 'POST', body: 'x'.repeat(1000) });
  (await next()).response.end();
  await client.closed;
  for (const path of ['/old', '/new']) {
    const ends = await stream(path);
    ends.server.end(event('y'.repeat(2000)));
    await ends.client.closed;
  }
  const [saved] = gateway.requests('/save');
  expect(() => saved!.text).toThrow("The journal dropped a body of POST /save: over the gateway's journalBytes limit");
  expect(() => gateway.frames('/old')).toThrow('The journal dropped frames of GET /old');
  expect([saved!.status, gateway.frames('/new').length, aborts]).toEqual([200, 1, []]);
});

test('assets push nothing else out of the journal', async () => {
  const { gateway, url, stream, next } = await createRig({ limits: { journalBytes: 3000 } });
  (await stream()).server.write(event('kept'));
  await gateway.seen({ text: 'kept' });
  for (let load = 0; load < 3; load++) {
    const client = new Client(`${url}/bundle.js`);
    (await next()).response.setHeader('content-type', 'text/javascript').end('x'.repeat(2000));
    await client.closed;
  }
  expect(gateway.frames('/events')).toHaveLength(1);
});

test.each([true, false])('a download that nobody reads holds its server back (length known: %s)', async (known) => {
  const [chunk, count] = [Buffer.alloc(1 << 20), 256];
  const { gateway, url, next, aborts } = await createRig({ limits: { bodyBytes: 1 << 20, heldBytes: 1 << 20 } });
  const request = http.get(url, { agent: false });
  const { response } = await next();
  if (known) response.setHeader('content-length', chunk.length * count);
  let sent = 0;
  const sending = (async () => {
    for (; sent < count; sent++) if (!response.write(chunk)) await once(response, 'drain');
    response.end();
  })();
  const [download] = (await once(request, 'response')) as [http.IncomingMessage];
  await gateway.idle({ quietMs: 200, ignore: known ? '/' : [] });
  expect(sent).toBeLessThan(count / 4);

  let received = 0;
  for await (const part of download) received += (part as Buffer).length;
  await sending;
  expect([received, aborts]).toEqual([chunk.length * count, []]);
});
