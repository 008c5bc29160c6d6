import { expect } from 'holdframe';
import { test } from '../tab/site.js';

test('text that a script puts back survives, and the cache is not used', async ({ page, site }) => {
  let fetched = 0;
  site.routes['/'] = '<p></p><script src="/text.js"></script>';
  site.routes['/text.js'] = (response) => {
    fetched++;
    response.setHeader('cache-control', 'max-age=600, immutable');
    response.end(`requestAnimationFrame(() => (document.querySelector('p').textContent = 'kept'))`);
  };
  await page.goto(site.url());
  await expect(page.locator('p')).toHaveText('kept');
  await expect(page.locator('p')).toSurviveReload();
  expect(fetched).toBe(2);
});

test('a failure shows both texts', async ({ page, site }) => {
  await site.load(page);
  site.routes['/'] = '<p>Hello twice</p>';
  await expect(expect(page.locator('p')).toSurviveReload({ timeout: 100 })).rejects.toThrow(
    'did not come back in 100 ms.\nBefore: "Hello"\nAfter:  "Hello twice"',
  );
  site.routes['/'] = '<h1>Gone</h1>';
  await expect(page.locator('p')).not.toSurviveReload({ timeout: 100 });
});

test('a reload that cannot be made is an error', async ({ page, tab, site }) => {
  await site.load(page);
  await tab.freeze();
  await expect(expect(page.locator('p')).toSurviveReload()).rejects.toThrow('would wake the frozen tab');
  await tab.thaw();
  site.routes['/'] = (response) => response.destroy();
  await expect(expect(page.locator('p')).toSurviveReload()).rejects.toThrow('could not load the page again');
});
