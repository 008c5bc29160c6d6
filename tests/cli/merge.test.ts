import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { merge } from '../../runner/merge/merge.js';
import type { Results } from '../../runner/results.js';
import { HoldframeError } from '../../server/model/errors.js';
import { createProject, ROOT } from '../support/project.js';
import { proven, spec, tiny, verdicts } from './tiny.js';

describe('shards', () => {
  const project = createProject(tiny(proven('fixed'), { 'b.spec.js': spec(`test('passes', () => {});`) }));
  const prove = (...args: string[]) => project.holdframe(['prove', '--repeat', '1', ...args]);
  const exitCodes: (number | undefined)[] = [];
  beforeAll(async () => {
    // There are more shards than files, so the last is empty.
    for (const n of [1, 2, 3]) exitCodes.push((await prove('--shard', `${n}/3`, '--out', `s${n}`)).exitCode);
  });

  /** A copy of the first shard, with a change. */
  function altered(change: (results: Results) => void) {
    cpSync(project.path('s1'), project.path('altered'), { recursive: true });
    const results = project.results('s1');
    change(results);
    project.write({ 'altered/results.json': JSON.stringify(results) });
    return 'altered';
  }

  async function refusal(dirs: string[], out = 'refused') {
    const paths = dirs.map((dir) => project.path(dir));
    const error = await merge(paths, { out: project.path(out) }, new AbortController().signal).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(HoldframeError);
    expect(project.has('refused')).toBe(false);
    return error.message;
  }

  test('merged, they equal one run', async () => {
    const whole = await prove('--out', 'whole');
    const merged = await project.holdframe(['merge', 's3', 's1', 's2', '--out', 'merged']);

    expect(exitCodes).toEqual([0, 1, 0]);
    expect([whole.exitCode, merged.exitCode]).toEqual([1, 1]);
    expect(verdicts(project.results('merged'))).toEqual({ fixed: 'proven', passes: 'not-reproduced' });
    const timeless = (out: string) => project.read(`${out}/results.json`).replace(/"atMs": [\d.]+/g, '"atMs": 0');
    expect(JSON.parse(timeless('merged'))).toEqual(JSON.parse(timeless('whole')));
    expect(project.read('merged/holdframe-files.txt')).toBe(project.read('whole/holdframe-files.txt'));
    expect(project.read('merged/summary.md')).toBe(project.read('whole/summary.md'));
  });

  test('a missing or repeated shard is an error', async () => {
    const run = await project.holdframe(['merge', 's1', 's2', '--out', 'refused']);
    expect([run.exitCode, run.all]).toEqual([2, expect.stringContaining('Missing shard 3/3')]);
    expect(await refusal(['s1', 's2', 's3', 's1'])).toContain('Shard 1/3 is repeated');
    expect(await refusal(['s1', 's2', 's4'])).toContain('s4/results.json does not exist');
    expect(await refusal(['s1', 's2', 's3'], 's1')).toContain('is one of the shards');
  });

  test('a shard of other specs is an error', async () => {
    project.write({ 'b.spec.js': spec(`test('was renamed', () => {});`) });
    await prove('--shard', '3/3', '--out', 'later');

    expect(await refusal(['s1', 's2', 'later'])).toContain('they had different specs');
  });

  test.for<[string, (results: Results) => unknown]>([
    ['one is of 4 shards', (results) => (results.shard!.total = 4)],
    ['their commands differ', (results) => (results.command += ' --before v1')],
    ['is not a shard', (results) => delete results.shard],
    ['has 0 of its 1 scenarios', (results) => results.scenarios.pop()],
    ['has schema 2', (results) => Object.assign(results, { schema: 2 })],
    ['not valid at scenarios[0].verdict', ({ scenarios }) => Object.assign(scenarios[0]!, { verdict: 'fine' })],
    ['stays inside the folder', ({ scenarios }) => (scenarios[0]!.diffs[0]!.path = '../server.js')],
    ['which is missing', ({ scenarios }) => rmSync(project.path(`altered/${scenarios[0]!.diffs[0]!.path}`))],
  ])('a shard is refused: %s', async ([cause, change]) => {
    expect(await refusal([altered(change), 's2', 's3'])).toContain(cause);
  });
});

describe('stored folders', () => {
  function withStored(change: object = {}) {
    const project = createProject({});
    for (const name of ['proof', 'search'])
      cpSync(join(ROOT, 'tests/promises', name), project.path(name), { recursive: true });
    const findings = JSON.parse(project.read('search/findings.json'));
    project.write({ 'search/findings.json': JSON.stringify({ ...findings, ...change }) });
    return project;
  }

  test('a partial search is exit code 3, or 0 with --allow-partial', async () => {
    const project = withStored({ findings: [], untriedTests: 1 });

    const strict = await project.holdframe(['merge', 'search']);
    expect([strict.exitCode, strict.all]).toEqual([3, expect.stringContaining('pass --allow-partial')]);
    expect((await project.holdframe(['merge', 'search', '--allow-partial'])).exitCode).toBe(0);
  });

  test("a finding with no command of its own gets one for the project's package manager", async () => {
    const project = withStored();
    project.write({ 'pnpm-lock.yaml': '' });
    await project.holdframe(['merge', 'search']);

    expect(project.read('artifacts/explore/report.html')).toContain('pnpm exec holdframe prove --before HEAD');
  });

  test.for([
    ['search --assets-url https://ci.test/', '--assets-url is for the shards of `prove`'],
    ['proof --allow-partial', '--allow-partial is for the shards of `explore`'],
  ])('merge %s is refused', async ([args, message]) => {
    const run = await withStored().holdframe(['merge', ...args!.split(' ')]);
    expect([run.exitCode, run.all]).toEqual([2, expect.stringContaining(message!)]);
  });
});
