// The session with no socket: a transport of a few lines stands in for the wire.
import { expect, test } from 'vitest';
import { formatOf } from '../../server/framing/formats.js';
import { LIMITS } from '../../server/model/limits.js';
import { createGateway } from '../../server/session/gateway.js';
import { noHost } from '../../server/session/hooks.js';
import { Framer } from '../../server/session/queue/framer.js';
import { FrameQueue, type QueuedLink, type Sink } from '../../server/session/queue/queue.js';
import { Session } from '../../server/session/session.js';

function setUp() {
  const current = { session: new Session(LIMITS, new Map([['app', 'http://app.test']])) };
  current.session.onNext = (next) => (current.session = next);
  const effects: Record<string, boolean> = {};
  const begin = () => {
    const arm = (label: string) => {
      effects[label] = false;
      return () => (effects[label] = true);
    };
    current.session.begin({ ...noHost(), arm });
    return createGateway(current.session, 'http://app.test');
  };
  const stream = (url: string, fromBrowser = true) => {
    const got: string[] = [];
    const exchange = current.session.accept({ service: 'app', method: 'GET', url, headers: {}, fromBrowser });
    Object.assign(exchange, { status: 200, responseHeaders: { 'content-type': 'application/x-ndjson' } });
    exchange.format = formatOf(exchange);
    const write = (bytes: Buffer) => void got.push(String(bytes));
    const sink: Sink = { write: ({ bytes }, start, end) => write(bytes.subarray(start, end)), commit() {} };
    const queue = new FrameQueue(exchange, 'server', sink, current);
    const link: QueuedLink = {
      exchange,
      queues: [queue],
      serverWaits: true,
      cut: (side) => void got.push(`cut ${side}`),
      end: (_, piece) => queue.finishAt(piece, () => got.push('end')),
      answer: ({ status }) => void got.push(String(status)),
      stall: () => queue.stall(),
      flushed: async () => {},
    };
    exchange.link = link;
    const framer = new Framer(exchange.format, queue, current, { write, complete: () => false, onLines() {} });
    return { got, send: (text: string) => framer.feed([Buffer.from(text)]) };
  };
  return { current, effects, begin, stream };
}

test('a barrier holds, steps, splits and ends a stream', async () => {
  const { begin, stream } = setUp();
  const barrier = begin().holdFrame({ json: 22 });
  const { got, send } = stream('/lines');
  send('11\n22\n33\n44\n');
  expect([got, barrier.queued]).toEqual([['11\n'], 2]);
  await barrier.step();
  await barrier.split(1);
  await barrier.end();
  expect(got).toEqual(['11\n', '22\n', '3', 'end']);
});

test('the test is told of each fault that is armed, and of those that take effect', async () => {
  const { begin, stream, effects } = setUp();
  const gateway = begin();
  const { got, send } = stream('/a');
  gateway.holdFrame('/a');
  gateway.fail('/typo', { optional: true });
  gateway.stall('/a');
  send('1\n');
  await gateway.cut('/typo', { optional: true });
  await gateway.cut('/a');
  expect(got).toEqual(['cut both']);
  expect(effects).toEqual({
    "holdFrame('/a')": true,
    "fail('/typo')": false,
    "stall('/a')": true,
    "cut('/typo')": false,
    "cut('/a')": true,
  });
});

test("the next session inherits only a server's open connection, and can hold it", () => {
  const { current, begin, stream } = setUp();
  begin().holdFrame('/kept', { all: true });
  const [kept] = [stream('/kept', false), stream('/page')];
  kept.send('1\n');
  const ended = current.session;
  ended.end();
  expect([kept.got, current.session === ended]).toEqual([['1\n'], false]);

  const gateway = begin();
  const barrier = gateway.holdFrame({ json: 3 });
  kept.send('2\n');
  kept.send('3\n');
  expect([kept.got, barrier.held]).toEqual([['1\n', '2\n'], 1]);
  expect([gateway.requests().map(({ url }) => url), gateway.frames().length]).toEqual([['/kept'], 2]);
});

test("a browser's own calls, as for autofill, stay off the timeline", () => {
  const session = new Session(LIMITS, new Map([['app', 'http://app.test']]));
  const host = noHost();
  session.begin(host);
  for (const site of ['none', 'same-origin']) {
    const headers = { 'sec-fetch-site': site, 'sec-fetch-dest': 'empty' };
    session.progressed(session.accept({ service: 'app', method: 'GET', url: `/${site}`, headers, fromBrowser: true }));
  }
  expect(host.timeline.events.map(({ label }) => label)).toEqual(['GET /same-origin']);
});
