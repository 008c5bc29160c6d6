import type { LaunchOptions } from '@playwright/test';
import { expect, test } from 'vitest';
import { networkOf } from '../../fixtures/gateway/launch.js';
import { mappedAddress, proxyFor } from '../../server/proxy/upstream/detours.js';
import { createProxyRig, otherHost } from './proxy-rig.js';

const ENV = {
  http_proxy: 'http://plain:1/',
  HTTPS_PROXY: 'secure:2',
  no_proxy: 'near.test, .dot.test,10.0.0.0/8,1.2.3.4',
};

test.for<[string, LaunchOptions, string | undefined]>([
  ['http://far.test', { env: ENV }, 'plain:1'],
  ['https://far.test', { env: ENV }, 'secure:2'],
  ['http://far.test', { env: { https_proxy: 'secure:2' } }, undefined],
  ['https://far.test', { env: { ...ENV, all_proxy: 'socks5://all:3' } }, 'all:3'],
  ['http://a.near.test', { env: ENV }, undefined],
  ['http://dot.test', { env: ENV }, 'plain:1'],
  ['http://10.1.2.3', { env: ENV }, undefined],
  ['http://11.2.3.4', { env: ENV }, 'plain:1'],
  ['http://127.0.0.2', { env: ENV }, undefined],
  ['http://[::1]', { env: ENV }, undefined],
  ['http://far.test', { env: { ...ENV, no_proxy: '*' } }, undefined],
  ['http://far.test', { env: ENV, args: ['--no-proxy-server'] }, undefined],
  ['https://far.test', { env: ENV, args: ['--proxy-server=http=a:4;https=b:5'] }, 'b:5'],
  ['http://far.test', { args: ['--proxy-server=a:4', '--proxy-bypass-list=x;*.test'] }, undefined],
  ['http://localhost', { args: ['--proxy-server=a:4', '--proxy-bypass-list=<-loopback>'] }, 'a:4'],
])('%s in a browser with %j has the proxy %s', ([url, options, proxy], { skip }) => {
  skip(process.platform !== 'linux' && !options.args, 'only Linux takes a proxy from the environment');
  expect(proxyFor(new URL(url), networkOf('chromium', options).ofBrowser!.proxy)?.host).toBe(proxy);
});

test.each([
  ['MAP * 127.0.0.1', '127.0.0.1', 443],
  ['MAP b.test x, map *.test [::1]:8443, MAP * y', '::1', 8443],
  ['MAP *:80 x, MAP a.test:443 y', 'y', 443],
  ['MAP * ~NOTFOUND , EXCLUDE a.*', 'a.test', 443],
])('the rules %s lead to %s', (rules, host, port) => {
  expect(mappedAddress(new URL('https://a.test'), rules)).toEqual({ host, port });
});

test('a mapped host keeps its name, and one with no address is not asked', async () => {
  const { host, origin, asked } = await otherHost();
  const { ask } = await createProxyRig({ ofBrowser: { hostRules: `MAP shop.localhost ${host}, MAP * ~NOTFOUND` } });
  expect(await ask('http://shop.localhost:1/a').closed).toBe('end');
  expect(await ask(`${origin}/b`).closed).not.toBe('end');
  expect(asked.map(({ headers }) => headers.host)).toEqual(['shop.localhost:1']);
});
