import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';

const examples = new Project(join(ROOT, 'examples'));
const scratch = new Project(mkdtempSync(join(tmpdir(), 'holdframe-examples-')));
afterAll(() => rmSync(scratch.dir, { recursive: true, force: true }));

// What each library's bug looks like, so that a failure for another reason does not count.
const bugs = [
  { file: 'ai/resume.spec.ts', symptom: 'text-delta for missing text part' },
  { file: 'htmx/reconnect.spec.ts', symptom: 'Fish pie' },
  { file: 'ollama/split.spec.ts', symptom: 'Crème br\uFFFD\uFFFDlée' },
  { file: 'socket-io/lost-ack.spec.ts', symptom: 'Saving…' },
  { file: 'trpc/burst.spec.ts', symptom: 'Failed' },
  { file: 'turbo/refresh.spec.ts', symptom: 'Support inbox' },
];

describe('holdframe prove', () => {
  let run;
  beforeAll(async () => {
    run = await examples.holdframe(['prove', '--repeat', '1', '--out', scratch.path('proof')]);
  });

  test('exits 0', () => {
    expect(run.exitCode, run.all).toBe(0);
  });

  test.for(bugs)('proves $file at both widths', ({ file, symptom }) => {
    const scenarios = scratch.results('proof').scenarios.filter((scenario) => scenario.file === file);
    const verdicts = Object.fromEntries(scenarios.map(({ project, verdict }) => [project, verdict]));
    expect(verdicts, run.all).toEqual({ desktop: 'proven', phone: 'proven' });
    for (const { before, diffs } of scenarios) {
      expect(before.runs[0].checks.map((check) => check.message).join('\n')).toContain(symptom);
      expect(diffs).toHaveLength(1);
    }
  });

  test("htmx's timeline says that the 502 never came from its server", () => {
    const { before } = scratch.results('proof').scenarios.find(({ file }) => file === 'htmx/reconnect.spec.ts')!;
    const { events } = JSON.parse(scratch.read(`proof/${before.runs[0].timeline}`));
    expect(events.filter(({ forwarded }) => forwarded)).toMatchObject([{ detail: '502', forwarded: 'never' }]);
  });
});

const JOURNEYS = ['journey', '--project', 'desktop'];

test.for([
  { name: 'the Vite project passes at both widths', args: ['vite-chat'], passed: 6 },
  { name: 'the journeys pass on the fixed releases', args: JOURNEYS, passed: 6 },
  {
    name: 'the journeys pass on the buggy releases',
    // Nothing but the machine's speed keeps these two out of their races.
    args: [...JOURNEYS, '--grep-invert', 'trpc|turbo'],
    env: { RELEASE: 'buggy' },
    passed: 4,
  },
])('$name', async ({ args, env, passed }) => {
  const run = await examples.playwright([...args, '--output', scratch.path('test-results')], { env });
  expect(run.exitCode, run.all).toBe(0);
  expect(run.all).toContain(`${passed} passed`);
});
