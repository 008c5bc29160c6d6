import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'holdframe';
import { claimPort } from '../../dist/server/system/ports.js';
import { SERVER_FILE } from '../backend/machine.js';

for (const scheme of ['http', 'https']) {
  const deployed = test.extend({
    app: async ({}, use, testInfo) => {
      const { port, release } = await claimPort();
      const dir = testInfo.outputPath('tls');
      mkdirSync(dir, { recursive: true });
      const certificate = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost';
      execFileSync('openssl', `${certificate} -keyout key.pem -out cert.pem`.split(' '), { cwd: dir, stdio: 'ignore' });
      const flags = scheme === 'https' ? ['--tls', dir] : [];
      const server = spawn(process.execPath, [SERVER_FILE, ...flags], {
        env: { PORT: String(port), HOST: 'localhost' },
      });
      await once(server.stdout, 'data');
      await use({ url: `${scheme}://localhost:${port}`, ready: '/me' });
      server.kill('SIGKILL');
      release();
    },
    ignoreHTTPSErrors: true,
  });

  deployed(
    `an ${scheme} deployment sees its own address, and the page stays at the gateway`,
    async ({ page, backend, baseURL }) => {
      await page.goto('/login');
      await expect(page).toHaveURL(`${baseURL}/home`);
      await expect(page.getByRole('heading')).toHaveText('user=ada');
      const { headers } = await page.evaluate(async () => (await fetch('/me', { method: 'POST' })).json());
      expect(headers).toMatchObject({ host: new URL(backend.url()).host, origin: backend.url() });
      await expect(backend.restart()).rejects.toThrow('Give app `start` and `stop` commands');
    },
  );
}
