import { expect, test } from 'vitest';
import { scrubber } from '../../fixtures/secrets/scrub.js';
import { Secrets } from '../../fixtures/secrets/secrets.js';
import { spellingsOf } from './spellings.js';

function kept(add: (secrets: Secrets) => void) {
  const secrets = new Secrets();
  add(secrets);
  return [...secrets.values];
}

test.each([
  [{ password: 'correct horse' }, 'correct horse'],
  [{ user: { newPassword: 'plainword' } }, 'plainword'],
  [{ passcode: 482913 }, '482913'],
  [{ api_keys: ['first-key'] }, 'first-key'],
  [{ token: 'a1b2c3d4' }, 'a1b2c3d4'],
  [{ arguments: '{"client_secret":"inside"}' }, 'inside'],
  [{ STRIPE_KEY: 'letters' }, 'letters'],
  [{ DATABASE_URL: 'postgres://me:hunter22@db/app' }, 'hunter22'],
])('%j has the secret %j', (data, secret) => expect(kept((secrets) => secrets.addAll(data))).toEqual([secret]));

test.each([
  { token: 'Hello!' },
  { token: ' 42 apples' },
  { author: 'Ada Lovelace', passed: 'entirely' },
  { code: 'rate_limit_exceeded' },
  { PWD: '/home/user1/app', SSH_AUTH_SOCK: '/tmp/ssh-1/agent.2', DESKTOP_SESSION: 'ubuntu' },
  { AUTH_URL: 'http://localhost:3000' },
])('%j has none', (data) => expect(kept((secrets) => secrets.addAll(data))).toEqual([]));

test('in the config, a variable that looks like a key is a secret under any name', () => {
  const config = { services: { db: { env: { UPSTREAM: 'Zk93hd72Lq0Pw81x', DEFECT: 'handoff-reconcile' } } } };
  expect(kept((secrets) => secrets.addConfig(config))).toEqual(['Zk93hd72Lq0Pw81x']);
});

const SECRET = 'p@ss "w\\ord" <é>&1234';
const scrub = scrubber({ values: [SECRET] });

test.each(spellingsOf(SECRET))('a secret is scrubbed when it is spelled %s', (spelling) => {
  expect(scrub(`got ${spelling} here`)).toBe('got [redacted] here');
});

test.each(['', 'u:', 'me:', 'user:'])('so is one inside base64, after %j', (prefix) => {
  expect(scrub(Buffer.from(`${prefix}${SECRET}!`).toString('base64'))).toMatch(/^.{0,7}\[redacted].{0,5}$/);
});

test.each([
  ['<p>p@ss "w\\or…</p>', '<p>[redacted]…</p>'],
  ['{"password": "ab"}', '{"password": "[redacted]"}'],
  ['{"password": "", "name": "ab"}', '{"password": "", "name": "ab"}'],
  [String.raw`"{\"secret\":\"a\\\"b\",\"n\":\"c\"}"`, String.raw`"{\"secret\":\"[redacted]\",\"n\":\"c\"}"`],
  ['redis://:pw@cache:6379', 'redis://:[redacted]@cache:6379'],
])('%s becomes %s', (text, clean) => expect(scrub(text)).toBe(clean));
