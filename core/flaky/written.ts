// What a test did in one run, and whether a mended test still asks what it failed at.
import { shapeOf } from '../trace/text.js';

/** The one check of a run `asWritten`. */
export const AS_WRITTEN = 'the test passes as it is written';

/** One call or assertion of the test, as Playwright reports it. */
export interface TestStep {
  /** `file:line`, relative to the config's folder. */
  location: string;
  /** A `wait` asks nothing of the page, and a `sleep` only lets time pass. */
  kind: 'assertion' | 'call' | 'wait' | 'sleep';
  /** It may have typed text, so it is never shown. */
  title: string;
  locator?: string;
  expected?: string;
  /** For an assertion on a plain value: the last call before its end, which presumably read that. */
  read?: Pick<TestStep, 'title' | 'locator' | 'location' | 'atMs'>;
  atMs: number;
  endMs?: number;
  passed?: boolean;
}

export interface Written {
  steps: TestStep[];
  /** Where the test first failed. */
  failedAt?: string;
}

/** `chat.spec.ts:31`, which is the same on another machine. */
export function lineOf(location: string): string {
  return location.split(/[\\/]/).at(-1)!;
}

/** Undefined where the failure was not Playwright's, such as a TypeError. */
export function failedStep({ steps, failedAt }: Written): TestStep | undefined {
  return steps.findLast(({ location, passed }) => location === failedAt && !passed);
}

/**
 * Where the earlier test asked something that `mended` does not, among what its failure was about. `calm` are passing
 * runs of the earlier test: they show what follows a wait that failed, and which values differ from run to run.
 */
export function whatIsDropped(failing: Written, calm: Written[], mended: Written): string | undefined {
  const failed = failedStep(failing);
  if (!failed) return failing.failedAt ?? 'its end';
  const later = (calm[0]?.steps ?? []).filter(
    ({ kind, location }) => kind === 'assertion' && !failing.steps.some((one) => one.location === location),
  );
  // A wait may give way to a better one, if something still depends on it.
  const needed =
    failed.kind === 'assertion' ? [failed] : failed.kind === 'wait' && later.length > 0 ? later : [failed, ...later];
  const countIn = (steps: TestStep[], step: TestStep): number => {
    const isSteady = calm.every((run) => run.steps.some((other) => asksTheSame(step, other)));
    const same = steps.filter((other) => asksTheSame(step, other, isSteady ? undefined : shapeOf));
    return new Set(same.map(({ location }) => location)).size;
  };
  const made = mended.steps.filter(({ passed }) => passed);
  // The same assertion at an earlier line does not stand in for it.
  return needed.find((step) => countIn(made, step) < Math.max(1, countIn(failing.steps, step)))?.location;
}

/** An assertion that retries is as good as one on a value that was read once from the same locator. */
export function asksTheSame(step: TestStep, other: TestStep, blur = (text: string): string => text): boolean {
  const same = (a = '', b = ''): boolean => blur(a) === blur(b);
  const matcherOf = ({ title }: TestStep): string => title.replace(/(?<=")(poll )?(soft )?/, '');
  if (step.kind !== other.kind) return false;
  if (same(matcherOf(step), matcherOf(other)) && same(step.locator, other.locator))
    return same(step.expected, other.expected) && same(step.read?.locator, other.read?.locator);

  const { locator, title } = step.read ?? {};
  if (!locator || !same(locator, other.locator)) return false;
  const [, not = '', matcher] = /"(not )?(\w+)"/.exec(matcherOf(step)) ?? [];
  const [, state] = /^Is (\w+)/.exec(title!) ?? [];
  const isEquality = /^to(Be|Equal|StrictEqual|HaveLength)$/.test(matcher ?? '');
  if (!state) {
    const retrying = isEquality
      ? 'toHave'
      : matcher === 'toContain'
        ? 'toContainText'
        : matcher === 'toMatch' && 'toHave';
    // Playwright reports no expected value that is falsy.
    return retrying !== false && matcherOf(other).includes(`"${not}${retrying}`) && same(step.expected, other.expected);
  }
  const wantsTrue = (matcher === 'toBeTruthy' || (isEquality && step.expected === 'true')) === (not === '');
  return (
    matcherOf(other)
      .toLowerCase()
      .includes(`"${wantsTrue ? '' : 'not '}tobe${state}"`) && !other.expected
  );
}
