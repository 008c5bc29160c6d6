// A schedule as users with other habits would play it. A change may only shut out the test's own.
import type { Step } from '../faults/index.js';
import { UNTIL, type Exit } from '../trace/step.js';
import { eventsOf, type Trace } from '../trace/trace.js';
import { batchesOf } from './tries.js';

export function habitsOf([step, ...others]: Step[], calm: Trace): Step[][] {
  const ways = step ? [...otherInputs(step, calm), ...otherExits(step, calm)] : [];
  return ways.map((way) => [{ ...step!, ...way }, ...(way.action ? [] : others)]);
}

function otherInputs({ action, afterAction = 0, kind }: Step, calm: Trace): Partial<Step>[] {
  const { by, typed = '' } = eventsOf(calm, 'action')[afterAction - 1] ?? {};
  if (action === 'repeat' && by === 'click') return [{ habit: 'keyboard' }];
  if (action !== 'overtake' || by !== 'typing' || typed.length < 2 || kind === 'frame') return [];
  return (['mistypes', 'moves-on'] as const).map((habit) => ({ ahead: undefined, pauses: true, habit }));
}

function otherExits(step: Step, calm: Trace): Partial<Step>[] {
  const { afterAction = 0 } = step;
  const actions = eventsOf(calm, 'action');
  // An app may rightly take a second write for the first, so only a read is asked for again.
  const isAsked = step.at.method === 'GET' && step.kind === 'response' && actions[afterAction - 1]?.by === 'click';
  const by = step.by ?? (isAsked && step.action === 'overtake' ? dismissalAfter(afterAction, calm) : undefined);
  if (!by) return [];

  const isControl = 'control' in by;
  const planned = batchesOf(calm, [calm], { faults: ['leave'], quietMs: UNTIL.quietMs, suite: actions, minds: false });
  const offered = planned.flatMap(({ steps: [one] }) => (step.by && one!.afterAction === afterAction ? one!.by! : []));
  const closesDialog = eventsOf(calm, 'change').some(
    ({ action, gone }) => actions[action - 1]?.selector === (isControl && by.control) && gone.some(isInDialog),
  );
  const exits = new Map([...offered, ...(closesDialog ? [{ key: 'Escape' }] : [])].map((one) => [kindOf(one), one]));
  exits.delete(kindOf(by));
  const habits = [
    ...(isAsked || !isControl ? (['returns'] as const) : []),
    ...(isAsked ? ([isControl ? 'redoes' : 'twice'] as const) : []),
  ];
  const ways = [...habits.map((habit) => ({ by, habit })), ...[...exits.values()].map((exit) => ({ by: exit }))];
  return ways.map((way) => ({ ...way, action: 'leave', ahead: undefined }));
}

/** The next action, if it only puts something away: a click that sends nothing. */
function dismissalAfter(action: number, calm: Trace): Exit | undefined {
  const { by, selector, name = 'the control' } = eventsOf(calm, 'action')[action] ?? {};
  const sends = eventsOf(calm, 'request').some((one) => one.action === action + 1);
  return by === 'click' && selector && !sends ? { control: selector, name } : undefined;
}

function isInDialog({ place }: { place: string }): boolean {
  return /(^|>|\[(alert)?)dialog\b/.test(place);
}

function kindOf(exit: Exit): string {
  return Object.keys(exit)[0]!;
}
