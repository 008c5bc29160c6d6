import fc from 'fast-check';
import { expect } from 'holdframe';
import { test } from './origin.js';

const CASES = [
  '\uFEFFdata: after a BOM\n\n\uFEFFdata: a second BOM spoils the field\n\n',
  'data: a\r\rdata: b\r\n\r\ndata: c\n\r',
  ': comment\n\ndata: one\n: inside\ndata:  two\n\n',
  'data\n\ndata:\n\ndata\ndata\n\n',
  'event: x\n\nevent: x\ndata: named\nid: 7\n\nevent:\ndata: unnamed\n\n',
  'data: whole\n\ndata: unfinished\n',
];
const TOKENS = [
  'data',
  'data:',
  'data: ',
  'event: x',
  'event',
  'id: 1',
  ':',
  ' ',
  'a',
  'é',
  '\uFEFF',
  '\n',
  '\r',
  '\r\n',
  '\n\n',
];
const random = fc.sample(fc.array(fc.constantFrom(...TOKENS), { minLength: 15, maxLength: 40 }), {
  seed: 11,
  numRuns: 60,
});

test('the gateway finds the events that Chromium dispatches, however the bytes are divided', async ({
  page,
  origin,
  gateway,
}) => {
  await page.goto('/');
  let total = 0;
  for (const [n, stream] of [...CASES, ...random.map((tokens) => tokens.join(''))].entries()) {
    const url = `/stream/${n}`;
    const dispatched = page.evaluate(
      (path) =>
        new Promise<string[][]>((resolve) => {
          const seen: string[][] = [];
          const source = new EventSource(path);
          for (const type of ['message', 'x']) source.addEventListener(type, (e) => seen.push([e.type, e.data]));
          source.onerror = () => resolve((source.close(), seen));
        }),
      url,
    );
    const response = await origin.next();
    response.writeHead(200, { 'content-type': n % 2 ? 'Text/Event-Stream; charset=UTF-8' : 'text/event-stream' });
    const bytes = Buffer.from(stream);
    for (let at = 0, size = 1 + (n % 5); at < bytes.length; at += size) {
      await new Promise((resolve) => response.write(bytes.subarray(at, at + size), () => setImmediate(resolve)));
    }
    response.end();
    const expected = await dispatched;
    const frames = gateway.frames(url).filter(({ event }) => event === 'message' || event === 'x');
    expect(
      frames.map(({ event, text }) => [event, text]),
      JSON.stringify(stream),
    ).toEqual(expected);
    total += expected.length;
  }
  expect(total).toBeGreaterThan(30);
});

test('an event that ends in two CRs can be held without waiting for an LF', async ({ page, origin, gateway }) => {
  await page.goto('/');
  await origin.stream(page, 'events');
  const barrier = gateway.holdFrame({ id: 4 });
  origin.calls[0]!.response.write('id: 4\rdata: a\r\r');
  await barrier.release();
  expect(await page.locator('p').textContent()).toBe('a');
});
