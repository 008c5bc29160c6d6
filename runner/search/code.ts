import { UNTIL, type Step } from '../../fixtures/schedule/schedule.js';
import { show } from '../../server/model/match/match.js';

/** The barriers that stage these steps, for the user to put around their journey. */
export function barrierCode(steps: Step[]): string {
  const nameOf = (index: number): string => (steps.length > 1 ? `held${index + 1}` : 'held');
  return [
    ...steps.map((step, index) => `const ${nameOf(index)} = gateway.${arming(step)};`),
    '// The journey, up to the action that leads to this traffic.',
    ...steps.flatMap((step, index) => staging(step, nameOf(index)).flatMap((call) => linesOf(call, step))),
    '// The rest of the journey, and its checks.',
  ].join('\n');
}

function linesOf(call: string, { action }: Step): string[] {
  const waits = action === 'delay' && call.startsWith('gateway.idle');
  return [...(waits ? ['// Any steps of the journey that should overtake it.'] : []), `await ${call};`];
}

function arming({ kind, at: { terminal, nth, ...match } }: Step): string {
  const call = { frame: terminal ? 'holdTerminal' : 'holdFrame', response: 'holdResponse', request: 'holdRequest' };
  return `${call[kind]}(${show({ ...match, nth: nth === 1 ? undefined : nth })})`;
}

function staging({ action, service, until }: Step, held: string): string[] {
  const idle = `gateway.idle({ quietMs: ${until?.quietMs ?? UNTIL.quietMs} })`;
  const around = (...calls: string[]): string[] => [`${held}.reached()`, ...calls, `${held}.release()`];
  switch (action) {
    case 'delay':
      return around(idle);
    case 'cut':
    case 'lose':
      return [`${held}.cut()`];
    case 'restart':
      return around(`backend.restart(${service ? show({ service }) : ''})`);
    case 'freeze':
      return around("tab.freeze({ connections: 'cut' })", idle, 'tab.thaw()', idle);
    case 'split':
      return [
        `${held}.split((bytes) => bytes.findIndex((byte) => byte >= 0xc2 || byte === 13) + 1 || bytes.length - 1)`,
        `${held}.release()`,
      ];
  }
}
