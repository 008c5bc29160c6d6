import { create, createFileRegistry } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema, file_google_protobuf_wrappers as wrappers } from '@bufbuild/protobuf/wkt';
import { createClient } from '@connectrpc/connect';
import * as node from '@connectrpc/connect-node';
import { createConnectTransport, createGrpcWebTransport } from '@connectrpc/connect-web';
import { expect, test } from 'vitest';
import { createRig } from '../gateway/rig.js';
import { collect } from './clients.js';

const type = '.google.protobuf.StringValue';
const file = create(FileDescriptorProtoSchema, {
  name: 'feed.proto',
  syntax: 'proto3',
  dependency: [wrappers.proto.name],
  service: [{ name: 'Feed', method: [{ name: 'Watch', inputType: type, outputType: type, serverStreaming: true }] }],
});
const Feed: any = createFileRegistry(file, () => wrappers).getService('Feed');

async function feed(transport: (options: any) => any, useBinaryFormat: boolean) {
  const watch = async function* () {
    for (const value of ['one', 'two', 'three']) yield { value };
  };
  const handler = node.connectNodeAdapter({ routes: (router) => router.service(Feed, { watch }), compressMinBytes: 1 });
  const { gateway, url } = await createRig({ handler });
  const client: any = createClient(Feed, transport({ baseUrl: url, useBinaryFormat, httpVersion: '1.1' }));
  return { gateway, watch: async () => (await collect<any>(client.watch({}))).map(({ value }) => value) };
}

test.each([
  [
    'gRPC-Web as JSON',
    createGrpcWebTransport,
    false,
    { json: 'two' },
    { event: 'trailers', json: { 'grpc-status': '0' } },
  ],
  ['gRPC-Web as protobuf', createGrpcWebTransport, true, { text: 'two' }, { event: 'trailers' }],
  ['gRPC-Web with gzip', node.createGrpcWebTransport, false, { json: 'two' }, { event: 'trailers' }],
  ['Connect as JSON', createConnectTransport, false, { json: 'two' }, { event: 'end', json: {} }],
  ['Connect as protobuf', createConnectTransport, true, { text: 'two' }, { event: 'end' }],
])('%s: a message can be dropped, and the ending held', async (_, transport, binary, second, ending) => {
  const { gateway, watch } = await feed(transport, binary);
  const [message, last] = [gateway.holdFrame(second), gateway.holdTerminal('/Feed/Watch')];
  const values = watch();
  await message.drop();
  expect(await last.reached()).toMatchObject(ending);
  await last.release();
  expect(await values).toEqual(['one', 'three']);
});

test('a stream that ends in the place of its trailers is an error to the client', async () => {
  const { gateway, watch } = await feed(createGrpcWebTransport, false);
  const last = gateway.holdTerminal('/Feed/Watch');
  const refused = expect(watch()).rejects.toThrow('missing trailer');
  await last.end();
  await refused;
});
