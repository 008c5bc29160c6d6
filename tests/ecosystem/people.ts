// One app in each framework. The buggy one shows whichever answer comes last, which may answer an earlier click.
import { onTestFinished } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import type { Files } from '../support/project.js';

interface Variant {
  buggy: boolean;
  /** Where `/about` is, if not at the page's origin. */
  api?: string;
}

export async function freePort() {
  const { port, release } = await claimPort();
  onTestFinished(release);
  return port;
}

/** As `npm init playwright` writes it, with `baseURL` and `webServer` filled in. */
export const suite = (baseURL: string, webServer: object, use = ''): Files => ({
  'playwright.config.ts': `
    import { defineConfig, devices } from '@playwright/test';
    export default defineConfig({
      testDir: './e2e',
      fullyParallel: true,
      reporter: 'html',
      use: { baseURL: '${baseURL}', trace: 'on-first-retry', ${use} },
      projects: [
        { name: 'chromium', use: { ...devices['Desktop Chrome'] } },
        { name: 'firefox', use: { ...devices['Desktop Firefox'] } },
        { name: 'webkit', use: { ...devices['Desktop Safari'] } },
      ],
      webServer: ${JSON.stringify(webServer)},
    });`,
  'e2e/people.spec.ts': `
    import { expect, test } from '@playwright/test';
    test('shows the person that was picked', async ({ page }) => {
      await page.goto('/');
      for (const name of ['Ada', 'Bob']) {
        await page.getByRole('button', { name }).click();
        await expect(page.getByRole('heading')).toHaveText('About ' + name);
      }
    });`,
});

/** The race, staged with a barrier. */
export const RACE = `
  import { expect, test } from 'holdframe';
  test('a late answer is dropped', async ({ page, gateway, evidence }) => {
    const first = gateway.holdResponse('/about');
    await page.goto('/');
    await page.getByRole('button', { name: 'Ada' }).click();
    await first.reached();
    await page.getByRole('button', { name: 'Bob' }).click();
    await expect(page.getByRole('heading')).toHaveText('About Bob');
    await first.release();
    await evidence.check('Bob stays', () => expect(page.getByRole('heading')).toHaveText('About Bob'));
  });`;

/** Defines `pick(name)`, which runs `show` on its `answer`. */
const pick = ({ buggy, api = '' }: Variant, show: string) => `
  let picked;
  async function pick(name) {
    picked = name;
    const answer = await (await fetch('${api}/about?name=' + name)).text();
    ${buggy ? '' : 'if (picked === name) '}${show};
  }`;

export const page = (variant: Variant, imports = '') => `<!doctype html><link rel="icon" href="data:,">
  <button>Ada</button><button>Bob</button><h1></h1>
  <script type="module">
    ${imports}
    ${pick(variant, "document.querySelector('h1').textContent = answer")}
    for (const button of document.querySelectorAll('button')) button.onclick = () => pick(button.textContent);
  </script>`;

export const nextPage = (variant: Variant) => `'use client';
  import { useEffect, useState } from 'react';
  let show;
  ${pick(variant, 'show(answer)')}
  export default function Page() {
    const [text, setText] = useState('');
    const [ready, setReady] = useState(false);
    useEffect(() => { show = setText; setReady(true); }, []);
    const buttons = ['Ada', 'Bob'].map((name) => <button key={name} disabled={!ready} onClick={() => pick(name)}>{name}</button>);
    return <main>{buttons}<h1>{text}</h1></main>;
  }`;

export const sveltePage = (variant: Variant) => `
  <script>
    import { onMount } from 'svelte';
    let text = $state('');
    let ready = $state(false);
    onMount(() => { ready = true; });
    ${pick(variant, 'text = answer')}
  </script>
  {#each ['Ada', 'Bob'] as name}<button disabled={!ready} onclick={() => pick(name)}>{name}</button>{/each}
  <h1>{text}</h1>`;

/** Vite answers `/about` itself. */
export const VITE_CONFIG = `
  const about = (request, response) => response.end('About ' + request.url.split('=')[1]);
  export default { plugins: [{ name: 'about', configureServer: (server) => void server.middlewares.use('/about', about) }] };`;
