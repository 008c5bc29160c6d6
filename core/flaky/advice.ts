import { deliveryOf, type Step } from '../faults/index.js';
import { eventsOf, type Trace } from '../trace/trace.js';
import { failedStep, type Written } from './written.js';

export interface Advice {
  location: string;
  /** The delivery, in words. */
  for: string;
  sentence: string;
}

/** Where a test that failed under these steps lacks a wait, and what it should wait for. */
export function adviceFor(steps: Step[], trace: Trace, written: Written): Advice {
  const step = steps.find(({ ofTest }) => !ofTest) ?? steps[0]!;
  const delivery = deliveryOf(step.kind === 'request' ? 'response' : step.kind, step.at);
  const failed = failedStep(written);
  const { failedAt = 'The test' } = written;
  if (step.ofTest) {
    const remedy =
      failed?.kind === 'wait'
        ? 'Begin that wait before the action, and await it afterwards.'
        : 'Hold the answer back with page.route() until that line has passed, or assert on what stays.';
    return {
      location: failedAt,
      for: delivery,
      sentence: `${failedAt} comes too late once ${delivery} has arrived. ${remedy}`,
    };
  }

  const { atMs: fromMs = 0, releasedMs = Infinity } =
    eventsOf(trace, 'fault').find((one) => steps[one.step] === step) ?? {};
  // A slow server may answer only after the test has gone on.
  const sentMs = eventsOf(trace, 'request').findLast(({ at, atMs }) => atMs <= fromMs && at.url === step.at.url)?.atMs;
  const isHasty = ({ atMs }: { atMs: number }): boolean =>
    atMs > (step.kind === 'frame' ? fromMs : (sentMs ?? fromMs)) && atMs < releasedMs;
  const calls = [...(failed?.read ? [failed.read] : []), ...written.steps.filter(({ kind }) => kind === 'call')];
  const location = calls.find(isHasty)?.location ?? failedAt;
  const sentence = `${location} does not wait for ${delivery}. Before that line, await an assertion on what the page shows once it has arrived`;
  const other =
    step.kind === 'frame' ? '' : `, or a page.waitForResponse('**${step.at.url}') that began before it was asked for`;
  return { location, for: delivery, sentence: `${sentence}${other}.` };
}
