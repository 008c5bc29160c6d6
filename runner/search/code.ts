import type { Step } from '../../core/faults/index.js';
import { eventsOf, type Trace } from '../../core/trace/trace.js';
import { show } from '../../server/model/match/match.js';

/** The moves that a run of these steps made, for the user to put around their own test. */
export function barrierCode(steps: Step[], trace: Trace): string {
  const actions = eventsOf(trace, 'action');
  const nameOf = (index: number): string => (steps.length > 1 ? `held${index + 1}` : 'held');
  const armed = steps.flatMap((step, index) => {
    const told = actions[(step.afterAction ?? step.beforeAction ?? 0) - 1]?.told.replace(/\s/g, ' ');
    const where = told && (step.at.nth ?? 1) + (step.afterAction ?? 2) > 2 ? ` // Just before the user ${told}.` : '';
    return `const ${nameOf(index)} = gateway.${arming(step)};${where}`;
  });
  const moves = eventsOf(trace, 'fault')
    .sort((a, b) => a.releasedMs - b.releasedMs)
    .flatMap(({ step, moves: own }) => own.map((move) => move.replace(/^await held\./, `await ${nameOf(step)}.`)));
  return [
    ...armed,
    '// The test, up to the action that leads to this traffic.',
    ...moves,
    '// The rest of the test, and its checks.',
  ].join('\n');
}

function arming({ kind, at: { terminal, nth, ...match } }: Step): string {
  const call = { frame: terminal ? 'holdTerminal' : 'holdFrame', response: 'holdResponse', request: 'holdRequest' };
  return `${call[kind]}(${show({ ...match, nth: nth === 1 ? undefined : nth })})`;
}
