// One call of `prove`, with a generated secret in each source. The test that repeats them runs first, and so knows few.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { config, everythingIn, spec, verdicts } from '../cli/tiny.js';
import { createProject } from '../support/project.js';
import { awkwardSecret, leaksOf } from './spellings.js';

const word = fc.stringMatching(/^[g-z]{18}$/);
const key = fc.stringMatching(/^([G-Z][g-z]\d){8}$/);
/** Known before a run's pictures are taken. */
const EARLY = { envFile: word, inherited: awkwardSecret, config: awkwardSecret, redact: awkwardSecret };
const IN_PAGE = { filled: awkwardSecret, keyByKey: word, shownKey: key, issuedKey: word.map((rest) => `sk-X1${rest}`) };
const IN_TRAFFIC = {
  header: word,
  cookie: word,
  query: awkwardSecret,
  path: fc.uuid(),
  sent: awkwardSecret,
  got: word,
};
const [secrets] = fc.sample(fc.noBias(fc.record({ ...EARLY, ...IN_PAGE, ...IN_TRAFFIC })), { seed: 1, numRuns: 1 });
const EVIDENCE = 'agenda.txt 1798698175273';

const SERVER = `
import { createServer } from 'node:http';
import secrets from './secrets.js';
const line = (colour, text) => '<div style="font: bold 14px monospace; color: ' + colour + '">' + text.replace(/[&<]/g, (sign) => '&#' + sign.charCodeAt(0) + ';') + '</div>';
createServer((request, response) => {
  if (request.url.startsWith('/invite/')) {
    response.writeHead(200, { 'content-type': 'application/json', 'set-cookie': 'session=' + secrets.cookie });
    return response.end(JSON.stringify({ user: { access_token: secrets.got } }));
  }
  response.setHeader('content-type', 'text/html; charset=utf-8');
  if (request.url === '/entrar') return response.end('<form action=/><label>Clave <input type=password></label><label>Otra <input type=password></label><button>Ir</button></form>');
  const shown = request.url === '/?' ? ${JSON.stringify(Object.keys({ ...EARLY, ...IN_PAGE }))}.map((name) => line('#00f', secrets[name])) : [];
  response.end('<meta name="viewport" content="width=device-width"><h1 hidden>' + process.env.STATE + '</h1>' + shown.join('') + line('#fa0', '${EVIDENCE}'));
}).listen(process.env.PORT);`;

const SPEC = spec(`
import secrets from './secrets.js';
const repeated = Object.values(secrets).flatMap((secret) => [secret, encodeURIComponent(secret)]).join(' ');
test('repeats them', async ({ page, evidence }) => {
  const old = await isOld(page);
  console.log('The spec prints', secrets.envFile, secrets.config, secrets.redact);
  await evidence.check('it never says ' + secrets.filled, () => expect(old ? repeated + ' ${EVIDENCE}' : '').toBe(''));
});
test('uses them', async ({ page, evidence }) => {
  const old = await isOld(page);
  await page.evaluate(({ path, query, header, sent }) => fetch(
    '/invite/' + path + '?name=agenda.txt&list=1798698175273&token=' + encodeURIComponent(query),
    { method: 'POST', headers: { authorization: 'Bearer ' + header }, body: JSON.stringify({ password: sent }) },
  ).then((response) => response.text()), secrets);
  await page.goto('/entrar');
  await page.getByLabel('Clave').fill(secrets.filled);
  await page.getByLabel('Otra').pressSequentially(secrets.keyByKey);
  await page.keyboard.press('Enter');
  await page.getByText('agenda.txt').waitFor();
  await evidence.shot('signed in');
  await evidence.check('it is new', () => !old);
});`);

const { envFile, inherited, config: configured, redact } = secrets!;
const use = `revisions: { before: { env: { STATE: 'old' } }, after: { env: { STATE: 'new' } } },
  app: { command: 'node server.js', env: { WEBHOOK_SECRET: ${JSON.stringify(configured)} } },
  redact: [${JSON.stringify(redact)}], trafficContent: true,`;
const project = createProject({
  '.env': `SMTP_PASSWORD=${envFile}\n`,
  'secrets.js': `export default ${JSON.stringify(secrets)};`,
  'server.js': SERVER,
  'playwright.config.js': config(use, `reporter: [['json', { outputFile: 'own.json' }]],`),
  'a.spec.js': SPEC,
});
let outputs: string[];

beforeAll(async () => {
  const env = { DEPLOY_TOKEN: inherited, GITHUB_STEP_SUMMARY: project.path('step.md') };
  const { all } = await project.holdframe(['prove', '--repeat', '1'], { env });
  expect(Object.values(verdicts(project.results())), all).toEqual(['proven', 'proven']);
  const texts = everythingIn(project.path('artifacts/latest')).filter((text) => !/^.*\.(png|gif)\n/.test(text));
  outputs = [...texts, `step.md\n${project.read('step.md')}`, `terminal\n${all}`];
});

test.each(Object.entries(secrets!))('the secret in %s is in no file and not on the terminal', (_, secret) => {
  expect(leaksOf(secret, outputs)).toEqual([]);
});

test('what is no secret stays', () => {
  expect(project.results().scenarios[0]!.before.runs[0]!.checks[0]!.message).toContain(`[redacted] ${EVIDENCE}`);
  expect(outputs.at(-1)).toContain('The spec prints [redacted] [redacted] [redacted]');
});

test("the way to the door leaves nothing in the project's own reports", () => {
  const report = project.read('own.json');
  const attached = [...report.matchAll(/"body": "(.*)"/g)].map(([, body]) => Buffer.from(body!, 'base64').toString());
  expect(leaksOf(secrets!.cookie, [report, ...attached])).toEqual([]);
});

test('the secrets that the page shows are painted over, and nothing else is', () => {
  const { proof, before } = project.results().scenarios[1]!;
  for (const file of [proof!, before.runs[0]!.shots[0]!.path]) {
    const { data } = PNG.sync.read(readFileSync(project.path(`artifacts/latest/${file}`)));
    const has = (colour: number[]): boolean =>
      data.some((_, at) => at % 4 === 0 && colour.every((part, index) => Math.abs(data[at + index]! - part) < 60));
    expect({ file, secret: has([0, 0, 255]), evidence: has([255, 170, 0]) }).toEqual({
      file,
      secret: false,
      evidence: true,
    });
  }
});
