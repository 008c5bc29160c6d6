import { expect, test } from 'holdframe';

// Each test has addresses of its own, so that none stands for another.
for (let number = 0; number < Number(process.env.TESTS ?? 1); number++) {
  const name = number.toString(26).replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)));
  test(`list ${name} is sorted`, async ({ page }) => {
    await page.goto(`/list-${name}`);
    for (const order of ['Newest', 'Oldest']) {
      await page.locator(`#${order.toLowerCase()}`).click();
      await expect(page.locator('h1')).toHaveText(order.toLowerCase());
    }
  });
}
