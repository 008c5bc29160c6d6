import { execa } from 'execa';
import { createElement as h, Suspense, use } from 'react';
import { renderToPipeableStream } from 'react-dom/server';
import { createFromFetch } from 'react-server-dom-parcel/client.edge';
import { expect, test } from 'vitest';
import { Client, createRig } from '../gateway/rig.js';

test('a row of a server component stream is a frame, whatever line ends are in it', async () => {
  const { stdout } = await execa('node', ['--conditions=react-server', `${import.meta.dirname}/rsc-server.js`], {
    env: { NODE_ENV: 'production' },
    encoding: 'buffer',
    stripFinalNewline: false,
  });
  const { gateway, url } = await createRig({
    handler: (_, response) => response.setHeader('content-type', 'text/x-component').end(stdout),
  });
  const comments = gateway.holdFrame({ json: { comments: 3 } });
  const model: any = await createFromFetch(fetch(url));
  expect(await model.first).toEqual({ title: 'Notes' });
  expect([model.long, [...model.bytes]]).toEqual(['é\n'.repeat(1000), [10, 58, 10]]);
  expect((await comments.reached()).event).toBe('model');
  expect(model.second.status).toBe('pending');
  await comments.release();
  expect(await model.second).toEqual({ comments: 3 });
  expect(gateway.frames({ event: 'text' }).map(({ text }) => text)).toEqual([model.long]);
});

test('each flush of streamed HTML is a frame, and the end of the document closes it', async () => {
  const resolvers: ((text: string) => void)[] = [];
  const Late = ({ text }: { text: Promise<string> }) => use(text);
  const part = () =>
    h(Suspense, { fallback: 'Loading' }, h(Late, { text: new Promise<string>((done) => resolvers.push(done)) }));
  const page = h('html', null, h('body', null, h('main', null, part(), part())));
  const { gateway, url } = await createRig({
    handler(_, response) {
      const stream = renderToPipeableStream(page, {
        onShellReady: () => stream.pipe(response.setHeader('content-type', 'text/html')),
      });
    },
  });
  const [reply, last] = [gateway.holdFrame({ url: '/', text: 'The reply' }), gateway.holdTerminal('/')];
  const client = new Client(url);
  expect(await client.upTo('<')).toContain('Loading');
  resolvers[0]!('The reply');
  expect((await reply.reached()).text).not.toContain('Loading');
  await reply.release();
  resolvers[1]!('The rest');
  expect((await last.reached()).text).toMatch(/<\/html>$/);
  await last.end();
  expect((await client.result()).text).toMatch(/The reply(?!.*<\/html>)/s);
});
