import { relative, sep } from 'node:path';
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import { browserOf } from '../../fixtures/project.js';
import { KEPT, type HoldframeOptions } from '../../fixtures/options.js';
import { isPlainTest, usesOf } from '../../fixtures/playwright/declared.js';
import { isTitled } from '../../core/trace/text.js';
import type { Revisions } from '../../server/process/config.js';
import { digest } from '../../server/system/paths.js';
import type { Costs } from './costs.js';
import type { Narrowing, Shard, Spec } from './messages.js';

/** The tests that get a verdict: those outside the projects that others depend on or tear down with. */
export function judgedTests(root: Suite): TestCase[] {
  const projects = root.suites.map((suite) => suite.project()!);
  const supporting = new Set(projects.flatMap(({ dependencies, teardown }) => [...dependencies, teardown]));
  return root.suites.filter((suite) => !supporting.has(suite.project()!.name)).flatMap((suite) => suite.allTests());
}

export function specOf(test: TestCase, config: FullConfig, configDir: string): Spec {
  const titlePath = [test.title];
  let suite = test.parent;
  for (; suite.type === 'describe'; suite = suite.parent!) if (suite.title) titlePath.unshift(suite.title);
  const file = relative(configDir, (suite.location ?? test.location).file).replaceAll(sep, '/');
  const project = suite.project()!;
  // Projects may share a name, or have none.
  const namesake = config.projects.filter(({ name }) => name === project.name).indexOf(project);
  return {
    id: digest([project.name, namesake, file, titlePath]),
    titlePath,
    file,
    line: test.location.line,
    project: project.name,
    tags: declared(test, 'schedule').some((schedule) => KEPT in Object(schedule))
      ? [...test.tags, '@guard']
      : test.tags,
    plain: isPlainTest(test),
    pinned: declared(test, 'schedule').length > 0 || undefined,
    browserName: browserOf(Object.assign({}, ...usesOf(test))),
    addedWidth: '_addedWidth' in project.use || undefined,
    viewport: project.use.viewport ?? null,
    redact: patternsIn(declared(test, 'redact')),
  };
}

/** Each value that the project and the `test.use` calls around a test give an option, outermost first. */
export function declared<Key extends keyof HoldframeOptions>(
  test: TestCase,
  key: Key,
): NonNullable<HoldframeOptions[Key]>[] {
  // In a plain spec, `test.use` sets only the project's own options.
  const uses = usesOf(test).slice(0, isPlainTest(test) ? 1 : undefined);
  const values = uses.map((use) => unwrap(use[key]));
  return values.filter((value) => typeof value === 'object' && value !== null) as NonNullable<HoldframeOptions[Key]>[];
}

/** Playwright also takes an option as `[value, { scope }]`. */
function unwrap(value: unknown): unknown {
  const second: unknown = Array.isArray(value) ? value[1] : undefined;
  return typeof second === 'object' && !(second instanceof RegExp) ? (value as unknown[])[0] : value;
}

/** The tests that a narrowing leaves. */
export function narrow(specs: Map<TestCase, Spec>, { firstProject, named, without = [] }: Narrowing = {}): TestCase[] {
  let kept = withoutSpareWidths([...specs]).filter(([, { id }]) => !without.includes(id));
  const project = (kept.find(([, { browserName }]) => browserName === 'chromium') ?? kept[0])?.[0].parent.project();
  if (firstProject) kept = kept.filter(([test]) => test.parent.project() === project);
  if (named) {
    kept = kept.filter(([, { titlePath }]) => isTitled(titlePath, named.test));
    if (kept.some(([, { file }]) => file === named.file)) kept = kept.filter(([, { file }]) => file === named.file);
  }
  return kept.map(([test]) => test);
}

/** A spec needs one run at each added width. One that sets its own, or was written for `use.app`, has chosen its widths. */
function withoutSpareWidths(specs: [TestCase, Spec][]): [TestCase, Spec][] {
  const seen = new Set<string>();
  return specs.filter(([test, { addedWidth, plain, file, titlePath, viewport }]) => {
    if (!addedWidth) return true;
    const key = JSON.stringify([file, titlePath, viewport]);
    const setsOwn = usesOf(test).findLastIndex((use) => 'viewport' in use) > 0;
    const hasApp = declared(test, 'app').length > 0 || declared(test, 'revisions').some(namesAddress);
    return test.repeatEachIndex === 0 && !setsOwn && (plain || !hasApp) && !seen.has(key) && seen.add(key);
  });
}

export function namesAddress({ before, after }: Revisions): boolean {
  return [before, after].some((revision) => typeof revision === 'object' && revision?.url);
}

/** The usable part of `redact` values. It is for the workers to reject the rest. */
export function patternsIn(value: unknown): Spec['redact'] {
  return [value].flat(2).filter((item) => typeof item === 'string' || item instanceof RegExp);
}

/**
 * The ids of one shard's specs. Playwright's own sharding would put the repeats of a spec on different machines.
 * As there, a file stays together unless its tests are parallel. A spec with no known cost is taken for a middling one.
 */
export function shardOf(
  specs: (Spec & { parallel: boolean })[],
  { current, total }: Shard,
  costs: Costs = {},
): Set<string> {
  const groups = new Map<string, string[]>();
  for (const { id, project, file, parallel } of specs) {
    const key = parallel ? id : JSON.stringify([project, file]);
    groups.set(key, [...(groups.get(key) ?? []), id]);
  }
  const known = specs.flatMap(({ id }) => costs[id] ?? []).sort((a, b) => a - b);
  const costOf = (id: string): number => Math.max(1, costs[id] ?? known[known.length >> 1] ?? 1);
  const priced = [...groups].map(([key, ids]) => ({ key, ids, cost: ids.reduce((sum, id) => sum + costOf(id), 0) }));
  const shards = Array.from({ length: Math.min(total, groups.size) }, () => ({ ids: [] as string[], cost: 0 }));
  // The order must not depend on how a machine lists its files.
  for (const { ids, cost } of priced.sort((a, b) => b.cost - a.cost || (a.key < b.key ? -1 : 1))) {
    const lightest = shards.reduce((a, b) => (b.cost < a.cost ? b : a));
    lightest.ids.push(...ids);
    lightest.cost += cost;
  }
  return new Set(shards[current - 1]?.ids);
}
