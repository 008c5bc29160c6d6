import { expect } from 'holdframe';
import { test } from './origin.js';

// The last rule would also keep the browser from the gateway's own port.
const args = ['--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND'];
test.use({
  reuseContext: true,
  launchOptions: [({ launchOptions }, use) => use({ ...launchOptions, args }), { scope: 'worker' }],
});

test('a context that Playwright would reuse is behind the gateway, which follows resolver rules', async ({
  page,
  gateway,
  backend,
}) => {
  const { port } = new URL(backend.url());
  const answer = gateway.holdResponse({ host: 'shop.test' });
  await Promise.all([page.goto(`http://shop.test:${port}/`), answer.release()]);
  await expect(page.locator('p')).toBeAttached();
});
