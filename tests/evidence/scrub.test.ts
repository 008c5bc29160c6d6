import { homedir } from 'node:os';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkPatterns } from '../../fixtures/evidence/run-fixture.js';
import { scrubber } from '../../fixtures/secrets/scrub.js';

const scrub = scrubber({
  paths: ['/app', '/srv/my project'],
  values: ['Bearer t0ken', '1'],
  redact: ['a b&c', /sk-\w+/],
});

test.each([
  ['at /app/specs/a.ts:1', 'at ./specs/a.ts:1'],
  ['GET /api/app and /apple', 'GET /api/app and /apple'],
  ['file:///srv/my%20project/a.ts', './a.ts'],
  [`${homedir()}/notes`, '~/notes'],
  ['at /opt/x/node_modules/playwright/a.js', 'at node_modules/playwright/a.js'],
  ['GET /a?page=2&token=letters.', 'GET /a?page=2&token=[redacted].'],
  ['/callback#code=letters and /a?password=x', '/callback#code=[redacted] and /a?password=[redacted]'],
  ['Your key: sk_live_51HxQ2mZ8rT4vB7nK', 'Your key: [redacted]'],
  ['GET /reset/Zk93hd72Lq0Pw81xTb5Rn4Vc', 'GET /reset/[redacted]'],
  ['“Zk93hd72Lq0Pw8…”', '“[redacted]…”'],
  ['“…r t0ken” and “…arer t0…”', '“…[redacted]” and “…[redacted]…”'],
  ['Is it 1? Yes.', 'Is it 1? Yes.'],
  ['sent Bearer t0ken', 'sent [redacted]'],
  ['a b&c, a+b%26c, a%20b%26c', '[redacted], [redacted], [redacted]'],
  ['sk-\u001b[7mabc\u001b[27m', '[redacted]'],
  [
    '  - → GET http://a\n    - cookie: id=7\n  - ← 404 Not Found\n    - etag: x',
    '  - → GET http://a\n  - ← 404 Not Found',
  ],
])('%j becomes %j', (text, clean) => expect(scrub(text)).toBe(clean));

test.each([
  'GET /files?name=agenda.txt&list=1798698175273&key=agenda.txt&keyword=shoes42&code=US',
  'GET /chats/550e8400-e29b-41d4-a716-446655440000/quarterly-report-2026-final',
  'Message1Message2Message3 at 2026-12-31T08:03:51Z by user1798698175273abcd',
  'commit 7aee5f9c0b1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f of npm_config_fetch_retry_2',
])('%j is evidence, and stays', (text) => expect(scrub(text)).toBe(text));

test('no part of a secret is left, however secrets overlap', () => {
  const secret = fc.string({ unit: fc.constantFrom('X', 'Y', '.', '*', '\\'), minLength: 1, maxLength: 5 });
  const property = fc.property(fc.array(secret, { minLength: 1 }), (redact) => {
    expect(scrubber({ redact })(redact.join(' '))).toMatch(/^(\[redacted]| )+$/);
  });
  fc.assert(property, { seed: 1 });
});

test('an unset variable in `redact` is an error', () => {
  expect(() => checkPatterns('redact', [undefined])).toThrow('unset variable');
});

test('what Playwright leaves of a list in test.use() is an error, so that no pattern is lost', () => {
  expect(() => checkPatterns('redact', 'the first item')).toThrow("Write [[a, b], { scope: 'test' }]");
});
