// The test's own assertions hold once the faults are over, those that passed during them included.
import { shapeOf, quoted } from '../trace/text.js';
import { eventsOf, type TraceEvent } from '../trace/trace.js';
import { mayTellOfEither } from './allowances.js';
import type { JudgedRun } from './run.js';
import type { Violation } from './violation.js';

export function keepsItsWord(run: JudgedRun): Violation[] {
  const failure = eventsOf(run.trace, 'failure').find(
    ({ atMs, check, location = '' }) => !check && atMs >= run.fromMs && !run.usual.fleeting.has(location),
  );
  if (!failure || run.isExcused(Infinity)) return [];
  const { harsh, forgets } = run.traitsAt(failure.atMs);
  // Only the page can show whether it lost more than it had to. One that is as it was before has lost nothing.
  if (forgets || (harsh && (failure.again || !hasChanged(run, failure)))) return [];
  const view = eventsOf(run.trace, 'view').findLast(({ atMs }) => atMs <= failure.atMs);
  if (failure.again && view && mayTellOfEither(run, view)) return [];

  const { message, location, again, assertion, atMs } = failure;
  const field = (name: string): string | undefined => new RegExp(`^${name}[\\w ]*: +(.+)`, 'm').exec(message)?.[1];
  const heading = message.split('\n')[0]!.replace(/^(Timeout)?Error: | failed$| \/\/.*/g, '');
  const text = shapeOf(
    heading.replace('(locator)', () => `(${field('Locator') ?? 'locator'})`).replace('(expected)', '()'),
  );
  const at = location ? ` at ${location}` : '';
  const wanted = /\)\.to(?:Contain|Have)Text/.test(text) && /^"(.+)"$/.exec(field('Expected') ?? '')?.[1];
  let sentence = assertion
    ? `The test's own ${text}${at} failed after all was quiet again.`
    : `The test could not go on${at}: ${heading}`;
  if (again) sentence = `The test's assertion${at} passed, and no longer held when all was quiet.`;
  else if (wanted) sentence = `The page never showed ${quoted(wanted)}, which the test expects${at}.`;
  return [
    {
      oracle: 'assertion',
      subject: { symptom: 'failed', text, place: location },
      sentence,
      check: `the test's own assertions hold`,
      atMs,
      expected: field('Expected'),
      received: field('Received'),
    },
  ];
}

/** Whether the page says anything else than before the user's last action. */
function hasChanged({ trace }: JudgedRun, { action, atMs }: TraceEvent<'failure'>): boolean {
  const views = eventsOf(trace, 'view');
  const said = (view?: TraceEvent<'view'>): string =>
    view?.facts.flatMap(({ kind, text }) => (kind === 'text' || kind === 'field' ? shapeOf(text) : [])).join('\n') ??
    '';
  const before = views.find(({ moment }) => moment === action);
  return !before || said(before) !== said(views.find((view) => view.atMs >= atMs));
}
