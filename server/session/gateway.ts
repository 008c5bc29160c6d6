import type { Gateway } from './api.js';
import { CallSite } from './call-site.js';
import { Call } from './call.js';
import { cut } from './faults/cut.js';
import { fail } from './faults/fail.js';
import { holdFrame, holdRequest, holdResponse } from './faults/hold.js';
import { holdPoint } from './faults/point.js';
import { stall } from './faults/stall.js';
import type { Session } from './session.js';
import { first } from './waits/first.js';
import { idle } from './waits/idle.js';
import { seen } from './waits/seen.js';

type Name = Exclude<keyof Gateway, 'url'>;

/** A new fault is a file in `faults/`, and a line here. */
const CALLS: { [N in Name]: (call: Call, ...args: Parameters<Gateway[N]>) => ReturnType<Gateway[N]> } = {
  holdFrame,
  holdTerminal: (call, match = {}, options) => holdFrame(call, match, options),
  holdRequest,
  holdResponse,
  holdPoint,
  stall,
  cut,
  fail,
  seen,
  first,
  idle,
  requests: (call, match = {}) => call.session.journal.requests(call.compile(match, 'journalled')),
  frames: (call, match = {}) => call.session.journal.frames(call.compile(match, 'frame')),
};

/** The `gateway` of one test. `url` is the address that the page uses. */
export function createGateway(session: Session, url: string): Gateway {
  const calls = Object.entries(CALLS as Record<string, (call: Call, ...args: never[]) => unknown>).map(
    ([name, run]) => {
      const called = (...args: never[]): unknown => run(new Call(session, name, new CallSite(called)), ...args);
      return [name, called];
    },
  );
  return { url, ...Object.fromEntries(calls) } as Gateway;
}
