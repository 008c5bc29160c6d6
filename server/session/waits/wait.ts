import { checkDuration, LONGEST_MS } from '../../model/errors.js';
import type { Traffic } from '../traffic.js';

export interface WaitOptions {
  /** How long to wait. Default: 5 s, or the time-out of `expect` if that is longer. */
  timeoutMs?: number;
}

export function timeoutOf(session: Traffic, call: string, { timeoutMs }: WaitOptions): number {
  checkDuration(`\`timeoutMs\` in ${call}`, timeoutMs, 1);
  return timeoutMs ?? session.host.timeoutMs;
}

export function seconds(ms: number): string {
  return `${ms / 1000} s`;
}

/**
 * Asks now and at each change, until the answer is yes. False when the time ran out first.
 * A wait that outlives its test never settles, because its error would land in the next one.
 */
export function until(session: Traffic, holds: () => boolean, timeoutMs: number): Promise<boolean> {
  if (holds()) return Promise.resolve(true);
  const { signal } = session.test;
  return new Promise((resolve) => {
    let paused = session.pauses > 0;
    const stop = (): void => {
      clearTimeout(timer);
      unobserve();
      signal.removeEventListener('abort', stop);
    };
    const look = (): void => {
      if (!holds()) return;
      stop();
      resolve(true);
    };
    const timer = setTimeout(
      () => {
        if (paused) {
          paused = session.pauses > 0;
          timer.refresh();
          return;
        }
        stop();
        resolve(holds());
      },
      Math.min(timeoutMs, LONGEST_MS),
    );
    const unobserve = session.observe({
      changed: () => {
        paused ||= session.pauses > 0;
        look();
      },
      closed: look,
    });
    signal.addEventListener('abort', stop);
  });
}
