import { FAULTS } from '../../fixtures/schedule/faults/index.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import { UNTIL } from '../../fixtures/schedule/step.js';
import { show } from '../../server/model/match/match.js';

/** The barriers that stage these steps, for the user to put around their journey. */
export function barrierCode(steps: Step[]): string {
  const nameOf = (index: number): string => (steps.length > 1 ? `held${index + 1}` : 'held');
  const staging = steps.flatMap((step, index) => {
    const idle = `gateway.idle({ quietMs: ${step.until?.quietMs ?? UNTIL.quietMs} })`;
    return FAULTS[step.action].code({ held: nameOf(index), idle }, step);
  });
  return [
    ...steps.map((step, index) => `const ${nameOf(index)} = gateway.${arming(step)};`),
    '// The journey, up to the action that leads to this traffic.',
    ...staging.map((line) => (line.startsWith('//') ? line : `await ${line};`)),
    '// The rest of the journey, and its checks.',
  ].join('\n');
}

function arming({ kind, at: { terminal, nth, ...match } }: Step): string {
  const call = { frame: terminal ? 'holdTerminal' : 'holdFrame', response: 'holdResponse', request: 'holdRequest' };
  return `${call[kind]}(${show({ ...match, nth: nth === 1 ? undefined : nth })})`;
}
