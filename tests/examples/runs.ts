// `npm test` makes each of these runs in part, and the ecosystem tests make them whole.
import { join } from 'node:path';
import { expect } from 'vitest';
import { createProject, Project, ROOT, type RunOptions } from '../support/project.js';

export const examples = new Project(join(ROOT, 'examples'));

// What each library's bug looks like, so that a failure for another reason does not count.
const bugs = [
  { file: 'ai/resume.spec.ts', symptom: 'text-delta for missing text part' },
  { file: 'htmx/reconnect.spec.ts', symptom: 'Fish pie' },
  { file: 'ollama/split.spec.ts', symptom: 'Crème br\uFFFD\uFFFDlée' },
  { file: 'socket-io/lost-ack.spec.ts', symptom: 'Saving…' },
  { file: 'trpc/burst.spec.ts', symptom: 'Failed' },
  { file: 'turbo/refresh.spec.ts', symptom: 'Support inbox' },
];

export async function expectLibrariesProven(project: string, flags: string[] = []) {
  const scratch = createProject({});
  const args = ['prove', ...flags, '--project', project, '--repeat', '1', '--out', scratch.path('proof')];
  const { exitCode, all } = await examples.holdframe(args);
  expect(exitCode, all).toBe(0);

  const scenarioOf = (file: string) => scratch.results('proof').scenarios.find((scenario) => scenario.file === file)!;
  for (const { file, symptom } of bugs) {
    const { verdict, before, diffs } = scenarioOf(file);
    expect(verdict, all).toBe('proven');
    expect(before.runs[0].checks.map((check) => check.message).join('\n')).toContain(symptom);
    expect(diffs).toHaveLength(1);
  }
  // The timeline says that the 502 never came from the server.
  const { events } = JSON.parse(scratch.read(`proof/${scenarioOf('htmx/reconnect.spec.ts').before.runs[0].timeline}`));
  expect(events.filter(({ forwarded }) => forwarded)).toMatchObject([{ detail: '502', forwarded: 'never' }]);
}

export async function expectPassed(count: number, args: string[], options?: RunOptions) {
  const { exitCode, all } = await examples.playwright([...args, '--output', createProject({}).path('output')], options);
  expect(exitCode, all).toBe(0);
  expect(all).toContain(`${count} passed`);
}
