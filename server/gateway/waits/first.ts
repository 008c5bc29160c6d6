import { setTimeout as delay } from 'node:timers/promises';
import { HoldframeError } from '../../errors.js';
import { Trap } from '../barriers/trap.js';
import type { Traffic } from '../traffic.js';
import type { Site } from './site.js';
import { seconds, until } from './wait.js';

/** What `first` needs of a Playwright locator. */
export interface Visible {
  filter(options: { visible: boolean }): { count(): Promise<number> };
  toString(): string;
}

const POLL_MS = 20;

/** The first of these to be reached or visible. The other barriers become optional. */
export async function waitForFirst<T extends object>(traffic: Traffic, waits: T[], site: Site): Promise<T> {
  if (waits.length === 0 || !waits.every((wait) => wait instanceof Trap || isLocator(wait))) {
    throw new HoldframeError('gateway.first() takes barriers and locators: first(barrier, page.getByText(...)).');
  }
  const traps = waits.filter((wait): wait is T & Trap => wait instanceof Trap);
  const { signal } = traffic.test;
  const { timeoutMs } = traffic.host;
  const reached = (): T | undefined =>
    traps.filter((trap) => trap.reachedOrder !== undefined).sort((a, b) => a.reachedOrder! - b.reachedOrder!)[0];
  let winner = reached();
  let failure: unknown;
  let waiting = true;

  // Polled, because Playwright's own wait could not be called off once another has won.
  const poll = async (locator: T & Visible): Promise<void> => {
    try {
      while ((await locator.filter({ visible: true }).count()) === 0) {
        await delay(POLL_MS);
        if (!waiting || signal.aborted) return;
      }
      winner ??= locator;
    } catch (error) {
      failure ??= error;
    }
    traffic.changed();
  };
  if (!winner) for (const wait of waits) if (isLocator(wait)) void poll(wait);
  await until(traffic, () => (winner ??= reached()) !== undefined || failure !== undefined, timeoutMs);
  waiting = false;
  if (!winner && failure) throw failure;
  if (!winner) {
    const names = waits.map((wait) => (wait instanceof Trap ? wait.description : (wait as Visible).toString()));
    const headline = `None was reached or visible after ${seconds(timeoutMs)}: ${names.join(', ')}`;
    throw site.error([headline, ...new Set(traps.flatMap((trap) => trap.explain()))]);
  }
  for (const trap of traps) if (trap !== winner) trap.optional = true;
  return winner;
}

function isLocator<T>(wait: T): wait is T & Visible {
  return typeof (wait as { isVisible?: unknown } | undefined)?.isVisible === 'function';
}
