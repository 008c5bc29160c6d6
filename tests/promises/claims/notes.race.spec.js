import { expect, test as testWithNoFault } from 'holdframe';
import { underSchedule } from 'holdframe';

// delaying the request POST /notes: “Call the plumber” vanished from the page, and then came back.
const test = underSchedule(testWithNoFault, {
  "schema": 1,
  "test": "notes",
  "check": "“Call the plumber” stays on the page",
  "steps": [
    {
      "action": "delay",
      "kind": "request",
      "at": {
        "method": "POST",
        "url": "/notes",
        "nth": 1
      },
      "until": {
        "quietMs": 1000,
        "maxMs": 3500
      }
    }
  ],
  "claim": {
    "oracle": "flicker",
    "check": "“Call the plumber” stays on the page",
    "subject": {
      "tab": 0,
      "usual": [],
      "count": 1,
      "symptom": "vanished",
      "text": "Call the plumber",
      "place": "body>ul#list>li"
    },
    "usual": {
      "loose": [],
      "alarming": []
    }
  }
});
const click = (page, name) => page.getByRole('button', { name }).click();
test('notes', async ({ page }) => {
  await page.goto('/note');
  await click(page, 'Add');
  await expect(page.locator('ul')).toContainText('Call the plumber');
});