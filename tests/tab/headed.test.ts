import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { chromium, expect as expectPage, type Page } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { claimPort } from '../../server/system/ports.js';
import { createProject } from '../support/project.js';
import { XVFB } from './display.js';

const FILES = {
  'server.js': `import { createServer } from 'node:http';
    createServer((request, response) => {
      if (request.url === '/events') {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        return response.write('data: one\\n\\n' + 'event: tick\\ndata: <b>bold</b> sk-planted open sesame\\n\\n'.repeat(2) + 'event: done\\ndata: 1\\n\\n');
      }
      response.writeHead(200, { 'content-type': 'text/html' }).end(\`<p id="p">waiting</p><script>
        const source = new EventSource('/events');
        source.onmessage = ({ data }) => (p.textContent = data);
        source.addEventListener('done', () => (p.textContent = '\${process.env.ENDING ?? 'done'}'));
        let blurs = 0;
        onblur = () => blurs++;
      </script>\`);
    }).listen(process.env.PORT, '127.0.0.1');`,
  // The debugging port lets this test be the user at the panel's window.
  'playwright.config.js': `import { defineConfig } from 'holdframe';
    export default defineConfig({
      timeout: 60_000,
      use: {
        app: { command: 'node server.js', env: { DOOR_PASSWORD: 'open sesame' } },
        revisions: { before: { env: { ENDING: 'lost' } } },
        redact: [/sk-\\w+/],
        launchOptions: { args: ['--remote-debugging-port=' + (process.env.DEBUG_PORT ?? 0)] },
      },
    });`,
  'reply.spec.js': `import { test, expect } from 'holdframe';
    test('the reply ends', async ({ page, context, gateway, tab, evidence }) => {
      const startedAt = Date.now() - test.info()._timeoutManager.defaultSlot().elapsed;
      const frames = gateway.holdFrame('/events');
      await page.goto('/');
      await frames.reached();
      const text = await tab.watch('p');
      const waiting = await evidence.shot('waiting');
      if (process.env.HURRY) test.setTimeout(Date.now() - startedAt + Number(process.env.HURRY));
      await frames.step();
      test.setTimeout(60_000);
      await frames.step();
      await frames.step();
      expect(await page.evaluate('blurs')).toBe(0);
      await tab.freeze();
      await frames.release();
      await tab.thaw();
      await expect(page.locator('p')).toHaveText(/done|lost/);
      expect(context.pages()).toEqual([page]);
      expect((await text.samples()).map((sample) => sample.count)).toEqual([1, 1, 1]);
      await page.evaluate("p.dataset.ending = p.textContent; p.textContent = 'waiting'");
      expect(await evidence.shot('again')).toMatchShot(waiting);
      await evidence.check('it is done', async () => (await page.locator('p').getAttribute('data-ending')) === 'done');
    });`,
};

const TERMINAL = ['python3', '-c', 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'];
const PROVE = ['prove', '--repeat=1', '--project=desktop'];

test('--headed proves without stopping', async () => {
  const project = createProject(FILES);
  const { exitCode, all } = await project.holdframe([...PROVE, '--headed'], { under: XVFB });
  expect(exitCode, all).toBe(0);
  expect(all).not.toContain('Paused');
});

test('--pause shows what is held, waits past the time-out, and goes on in each of its four ways', async () => {
  const HURRY = 3000;
  const port = await freePort();
  const project = createProject(FILES);
  const run = project.holdframe([...PROVE, '--pause'], {
    under: [...XVFB, ...TERMINAL],
    env: { DEBUG_PORT: `${port}`, HURRY: `${HURRY}` },
  });
  onTestFinished(() => void run.kill());
  const pauses = pausesOf(run.all!);
  const viewer = await chromium.launch(findChromium(true));
  try {
    const page = await viewer.newPage();
    await pauses.next();
    await page.goto((await panelAt(port)).url);
    expect(await boundsOfPanel(port)).toMatchObject({ left: 1920 - 500, top: 0 });
    await expectPage(page.locator('#subtitle')).toHaveText(/^before · .* · desktop$/);
    await expectPage(page.locator('#action')).toContainText('holdFrame');
    await expectPage(page.locator('#holding pre').first()).toHaveText('one');
    // The wait is what is tested: it is longer than the spec has left.
    await page.waitForTimeout(HURRY + 500);
    await press(page, 'Continue');
    expect((await pauses.next()).value).toContain('Press Enter here');
    await expectPage(page.locator('#holding h3').last()).toHaveText('tick on GET /events');
    await expectPage(page.locator('#holding pre').last()).toHaveText('<b>bold</b> [redacted] [redacted]');
    await expectPage(page.locator('#actions li')).toHaveCount(1);
    run.stdin!.write('\n');
    await pauses.next();
    await expectPage(page.locator('#actions li')).toHaveCount(2);
    await press(page, 'Finish this run');

    await pauses.next();
    const panel = await panelAt(port);
    await page.goto(panel.url);
    await expectPage(page.locator('#subtitle')).toHaveText(/^after/);
    await fetch(`http://127.0.0.1:${port}/json/close/${panel.id}`);
    expect((await pauses.next()).done).toBe(true);
    expect((await run).exitCode, (await run).all).toBe(0);
  } finally {
    await viewer.close();
  }
});

async function freePort() {
  const { port, release } = await claimPort();
  onTestFinished(release);
  return port;
}

async function* pausesOf(output: NodeJS.ReadableStream) {
  for await (const line of createInterface({ input: output })) if (line.includes('in the holdframe window')) yield line;
}

function press(page: Page, name: string) {
  return page.getByRole('button', { name }).click();
}

async function panelAt(port: number) {
  const find = async () => {
    const targets: { id: string; url: string; title: string; webSocketDebuggerUrl: string }[] = await (
      await fetch(`http://127.0.0.1:${port}/json`)
    ).json();
    return targets.find(({ title }) => title === 'holdframe');
  };
  await expect.poll(find, { timeout: 30_000 }).toBeDefined();
  return (await find())!;
}

async function boundsOfPanel(port: number) {
  const { id, webSocketDebuggerUrl } = await panelAt(port);
  const socket = new WebSocket(webSocketDebuggerUrl);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method: 'Browser.getWindowForTarget', params: { targetId: id } }));
  const [answer] = await once(socket, 'message');
  socket.close();
  return JSON.parse(answer).result.bounds;
}
