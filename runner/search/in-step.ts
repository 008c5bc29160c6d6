// A run with no fault has no check that failed, so its trace has to say which moment and element to show.
import type { Symptom } from '../../core/plan/identity.js';
import { eventsOf } from '../../core/trace/trace.js';
import type { RunRecord } from '../../fixtures/record.js';
import type { Seen } from '../playwright/pool.js';
import { isViolation } from './experiment.js';

/** The records of both runs. The control's gets a twin of the failed check. */
export function inStep(failing: Seen, control: Seen, symptom: Symptom): [RunRecord, RunRecord] {
  const check = failing.record.checks.find(({ passed }) => !passed);
  const [wrong, right] = [failing.notes?.trace ?? [], control.notes?.trace ?? []];
  if (!check?.seen || !isViolation(symptom)) return [failing.record, control.record];
  const { atMs, tab = 0, box } = check.seen;
  const { subject } = symptom;

  // The view at which the same action had come to rest. No recording goes on to a reload.
  const action = wrong.findLast((event) => event.atMs <= atMs)?.action ?? 0;
  const views = eventsOf(right, 'view').filter((view) => view.tab === tab && view.moment !== 'reloaded');
  const view = views.find((one) => one.action >= action) ?? views.at(-1);
  const actions = eventsOf(right, 'action');
  const steps = eventsOf(wrong, 'action').flatMap((one, index): [number, number][] =>
    actions[index] && one.atMs < atMs ? [[one.atMs, actions[index].atMs]] : [],
  );
  // The next action begins at once after a view, and must not be in the picture.
  const restMs = view && Math.max(steps.at(-1)?.[1] ?? 0, view.atMs - 1);

  const distance = (other = box): number => Math.abs((other?.y ?? 0) - (box?.y ?? 0));
  const own = view?.facts
    .filter(
      ({ kind, place, text }) =>
        kind === subject.kind && place === subject.place && text === (check.expected || subject.text),
    )
    .sort((a, b) => distance(a.box) - distance(b.box))[0];
  const seen = { atMs: restMs ?? control.record.durationMs, tab, box: own?.box, steps };
  return [
    failing.record,
    { ...control.record, checks: [...control.record.checks, { name: check.name, passed: true, seen }] },
  ];
}
