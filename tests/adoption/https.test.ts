// A `webServer` on https and HTTP/2, with a `__Host-` cookie and an API at a second origin.
import { afterAll, expect, test } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import { certificateFor } from '../support/certificate.js';
import { createProject } from '../support/project.js';

const claims = [await claimPort(), await claimPort()];
const [WEB, API] = claims.map(({ port }) => `https://localhost:${port}`);
afterAll(() => claims.forEach(({ release }) => release()));

/** The buggy page shows whichever answer comes last. */
const server = (buggy: boolean) => `
  import { readFileSync } from 'node:fs';
  import { createSecureServer } from 'node:http2';
  const tls = { key: readFileSync('key.pem'), cert: readFileSync('cert.pem'), allowHTTP1: true };
  createSecureServer(tls, ({ url, headers }, response) => {
    response.writeHead(200, { 'access-control-allow-origin': '${WEB}', 'access-control-allow-credentials': 'true' });
    response.end(url.slice(1) + ' for ' + headers.cookie);
  }).listen(${claims[1]!.port});
  createSecureServer(tls, (_, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': '__Host-user=ada; Secure; Path=/' });
    response.end(\`<link rel="icon" href="data:,"><p></p><script>
      let latest;
      async function show(name) {
        latest = name;
        const text = await (await fetch('${API}/' + name, { credentials: 'include' })).text();
        if (${buggy} || latest === name) document.querySelector('p').textContent = text;
        return performance.getEntriesByType('navigation')[0].nextHopProtocol;
      }
    </script>\`);
  }).listen(${claims[0]!.port});`;

test('its race is proven at its own address, with its certificate verified', async () => {
  const { key, cert } = await certificateFor('localhost');
  const project = createProject(
    {
      'key.pem': key,
      'cert.pem': cert,
      'server.js': server(true),
      'playwright.config.js': `export default {
        use: { baseURL: '${WEB}', addWidths: false },
        webServer: { command: 'node server.js', url: '${WEB}' },
      };`,
      'stale.spec.js': `
        import { expect, test } from 'holdframe';
        test('a late answer is dropped', async ({ page, gateway, evidence }) => {
          const orders = gateway.holdResponse('${API}/orders');
          await page.goto('/');
          const late = page.evaluate("show('orders')");
          await orders.reached();
          expect([await page.evaluate("show('bills')"), page.url()]).toEqual(['h2', '${WEB}/']);
          await expect(page.locator('p')).toHaveText('bills for __Host-user=ada');
          await Promise.all([orders.release(), late]);
          await evidence.check('the bills stay', async () => expect(await page.textContent('p')).toContain('bills'));
        });`,
    },
    { git: true },
  );
  project.write({ 'server.js': server(false) });
  const env = { NODE_EXTRA_CA_CERTS: project.path('cert.pem') };
  const run = await project.holdframe(['prove', '--before=HEAD', '--repeat=1', '--no-recording'], { env });

  expect(run.exitCode, run.all).toBe(0);
  expect(project.results().scenarios).toMatchObject([{ verdict: 'proven' }]);
});
